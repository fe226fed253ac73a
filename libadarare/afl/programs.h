// Finds the user's AFL++.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace adarare::afl {

// Looks for one of AFL++'s programs in AFL_PATH, then on PATH, and passes over AdaRare's wrappers
// of the same name. The path is absolute. Throws Error if there is none.
std::filesystem::path find_afl_program(std::string_view name);

// What one of AFL++'s programs prints when given only this option. It is asked without the user's
// AFL_* settings, since it would sleep for two seconds over one that it dislikes.
std::string ask_afl_program(const std::filesystem::path& program, const std::string& option);

// Whether it was built with afl-patches/.
bool is_patched(const std::filesystem::path& afl_fuzz);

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

}  // namespace adarare::afl
