// The compiler and the link of `adarare build`'s coverage family.
#pragma once

#include <string_view>

#include "libadarare/support/process.h"

namespace adarare::cc {

// The name under which `adarare build` has the script run the wrapper, with ++ for C++.
inline constexpr std::string_view kCoverageCompiler = "adarare-coverage-clang";

// Names the afl-clang-fast that does the work. It is set only while that family is built.
inline constexpr const char* kCoverageVariable = "ADARARE_INTERNAL_COVERAGE_COMPILER";

// Adds clang's source-based coverage, whatever flags the script passes.
[[noreturn]] void become_coverage_compiler(bool is_cxx, const Command& arguments);

// Has the linker drop the code that nothing leads to, and with it those functions' counters. An
// inlined copy keeps its function's counters, and so does any function whose address is taken. The
// counters that stay are thus of the functions that the program can reach.
void drop_unreachable_counters(Command& words);

}  // namespace adarare::cc
