// What the sanitized builds have done for one afl-fuzz instance, resumes included.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/sanitize/fault.h"

namespace adarare::sanitize {

struct Tally {
  static constexpr uint64_t kFormat = 1;

  std::vector<std::string> builds;  // in use
  std::string warning;              // one line on what is not checked, if anything
  uint64_t runs = 0;
  double seconds = 0;
  uint64_t target = 0;  // a hash of the program that the faults are of
  KnownFaults faults;
};

// Replaces the file in the instance's folder atomically, or throws Error.
void write_tally(const std::filesystem::path& instance, const Tally& tally);

// Nothing if the instance has no tally. Throws Error if it is damaged, or from a newer release.
std::optional<Tally> read_tally(const std::filesystem::path& instance);

}  // namespace adarare::sanitize
