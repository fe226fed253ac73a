// Links with -r, whose output is one more object for a later link.
//
// AFL++ would instrument it as if it were a whole program, with edge ids and start-up code of its
// own, and the later link would crash. So the work is left to that link: bitcode is merged into
// bitcode. No object holds both bitcode and machine code, though. Such a mixture is compiled now,
// with coverage guards that AFL++'s run-time numbers as the program starts.
#pragma once

#include <string>

#include "libadarare/support/process.h"

namespace adarare::cc {

// `words` are lld's arguments, with response files expanded.
bool is_partial_link(const Command& words);

// Returns the linker's exit status.
int link_partially(const std::string& linker, Command words);

}  // namespace adarare::cc
