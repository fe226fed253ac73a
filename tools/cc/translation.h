#pragma once

#include "libadarare/support/process.h"

namespace adarare::cc {

// Rewords what clang would accept, but afl-cc refuses or misreads. Response files are expanded,
// since afl-cc 4.04c does not look inside them for -c, -shared or -fsanitize=fuzzer.
Command translate_for_afl(const Command& arguments);

}  // namespace adarare::cc
