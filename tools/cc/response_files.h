// Arguments in a file, named on a command line as @FILE.
#pragma once

#include <string>

#include "libadarare/support/process.h"

namespace adarare::cc {

// The arguments with each @FILE replaced by the words in it, split as clang and lld split them. One
// that names no file stays as it is.
Command expand_response_files(const Command& arguments);

// Returns an @FILE for these words, which this process and all its descendants can read.
std::string as_response_file(const Command& words);

// The program and its arguments, which go in a response file if the system might refuse their size.
Command command_within_limits(const std::string& program, const Command& arguments);

}  // namespace adarare::cc
