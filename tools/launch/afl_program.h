// Finds the user's AFL++.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <tuple>

namespace adarare::launch {

// Looks for one of AFL++'s programs in AFL_PATH, then on PATH. Throws Error if it is in neither.
std::filesystem::path find_afl_program(std::string_view name);

// 4.04c is {4, 4}.
struct AflVersion {
  int release;
  int update;

  bool operator<(const AflVersion& other) const {
    return std::tie(release, update) < std::tie(other.release, other.update);
  }
};

// Runs afl-fuzz to ask. Empty if its answer names no version.
std::optional<AflVersion> afl_version(const std::filesystem::path& afl_fuzz);

}  // namespace adarare::launch
