// Finds the user's afl-clang-lto, and asks it how it was built.
#pragma once

#include <filesystem>
#include <string>

namespace adarare::afl {

enum class Language { kC, kCxx };

// The first in AFL_PATH or on PATH that is not an AdaRare wrapper. Throws Error if there is none.
std::filesystem::path find_afl_compiler(Language language);

struct AflBuild {
  int version = 0;  // 404 for 4.04c
  int llvm_major = 0;
  std::string linker;
  std::filesystem::path llvm_programs;  // the folder of its clang and llvm-ar
};

// Throws Error if the compiler has no LTO mode.
AflBuild describe_afl_compiler(const std::filesystem::path& compiler);

}  // namespace adarare::afl
