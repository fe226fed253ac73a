#pragma once

#include "libadarare/support/process.h"
#include "tools/cc/afl_compiler.h"

namespace adarare::cc {

// Checks the settings, then turns this process into afl-clang-lto with our shim as its linker.
[[noreturn]] void become_afl_compiler(Language language, const Command& arguments);

}  // namespace adarare::cc
