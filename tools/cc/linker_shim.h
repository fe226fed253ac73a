#pragma once

#include <string_view>

#include "libadarare/support/process.h"

namespace adarare::cc {

// clang takes a linker of any other name for GNU ld, and adds the gold plugin.
inline constexpr std::string_view kShimName = "ld.lld";

// What the wrapper tells the shim: the afl-clang-lto that it ran, and the user's own AFL_REAL_LD.
inline constexpr const char* kAflCompilerVariable = "ADARARE_INTERNAL_AFL_COMPILER";
inline constexpr const char* kUsersLinkerVariable = "ADARARE_INTERNAL_REAL_LD";

// Runs the real linker with our plugin ahead of AFL++'s, and returns its exit status. Throws Error
// if bitcode was linked without the plugin.
int act_as_linker(const Command& arguments);

}  // namespace adarare::cc
