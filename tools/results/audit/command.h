// `adarare audit`.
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
