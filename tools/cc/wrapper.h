#pragma once

#include <string_view>

#include "libadarare/afl/programs/compiler.h"
#include "libadarare/support/process.h"

namespace adarare::cc {

// Checks the settings, then turns this process into afl-clang-lto with our shim as its linker.
[[noreturn]] void become_afl_compiler(afl::Language language, const Command& arguments);

// Turns this process into a program of the LLVM that AFL++ was built with, such as llvm-ar.
[[noreturn]] void become_llvm_program(std::string_view name, const Command& arguments);

}  // namespace adarare::cc
