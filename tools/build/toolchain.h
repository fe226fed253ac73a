// The compilers and flags that make each family.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>

#include "libadarare/afl/programs/compiler.h"
#include "tools/build/families.h"

namespace adarare::build {

// Laid over the user's environment. An empty value unsets the variable.
using Variables = std::map<std::string, std::string>;

// Scripts read these under `set -u`, so they must be set even when they are empty.
inline constexpr std::array kAlwaysSet = {"COVERAGE_FLAGS", "CXXFLAGS_EXTRA", "FUZZER_LDFLAGS",
                                          "SANITIZER_FLAGS"};

// Whether a script can leave the path unquoted, as most do.
bool needs_no_quotes(const std::filesystem::path& path);

class Toolchain {
 public:
  // Throws Error if AFL++ or its LLVM is missing, or one of AdaRare's settings is wrong.
  Toolchain();

  // False only for honggfuzz, when hfuzz-clang is not on PATH.
  bool can_build(Family family) const;

  // `extra_flags` join CFLAGS and CXXFLAGS, before the user's own. The empty folder `stand_ins`
  // gets the files that some of the variables name.
  Variables variables(Family family, const std::string& extra_flags,
                      const std::filesystem::path& stand_ins) const;

  // The folder of the clang that AFL++ runs.
  const std::filesystem::path& llvm_programs() const { return llvm_; }

  // Copies a program without the compilers' command lines, which hold flags_mark(). They also hold
  // afl-cc's macros, whose text makes afl-fuzz take any program for persistent and deferred.
  void copy_without_flags(const std::filesystem::path& program,
                          const std::filesystem::path& copy) const;

 private:
  explicit Toolchain(const afl::AflBuild& afl);

  std::filesystem::path llvm_;
  int llvm_major_;
  std::optional<std::filesystem::path> honggfuzz_;
};

// Text that a program holds if any of its objects was compiled with the family's flags.
std::string flags_mark(Family family);

// Text that every program holds if it was linked with the family's runtime.
std::string_view runtime_mark(Family family);

}  // namespace adarare::build
