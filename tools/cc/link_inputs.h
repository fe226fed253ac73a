#pragma once

#include "libadarare/support/process.h"

namespace adarare::cc {

// The arguments with each @FILE replaced by the words in it, split as clang and lld split them. One
// that names no file stays as it is.
Command expand_response_files(const Command& arguments);

// Whether lld runs link-time optimisation when given these arguments. Archives need no search:
// afl-cc adds a bitcode object of its own to every link that it instruments.
bool links_bitcode(const Command& arguments);

}  // namespace adarare::cc
