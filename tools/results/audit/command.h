// `adarare audit`.
//
// It finds a campaign's logs, has recompute.h make each decision again, and prints the verdicts.
// recompute.cpp does that for the controller, ensemble.cpp for the ensemble, and explain.cpp puts
// one window into words.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace adarare::audit_command {

struct Options {
  std::filesystem::path folder;
  std::optional<uint64_t> explain;
  bool json = false;
};

// Prints the verdicts. Returns whether every decision recomputed.
bool audit_campaign(const Options& options);

}  // namespace adarare::audit_command
