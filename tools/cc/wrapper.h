// The first of this program's two roles; main.cpp draws the chain. The wrapper rewords clang's
// arguments and becomes afl-clang-lto, which in the end runs linker_shim.h. The shim reads the
// link's inputs (link_inputs.h), takes care of partial_link.h and shared_libraries.h, and loads our
// plugin.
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
