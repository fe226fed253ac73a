#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

namespace adarare::cloning {

// How many ids that version of AFL++ (404 for 4.04c) gives a function that it instruments.
uint64_t count_edges(llvm::Function& function, int afl_version);

}  // namespace adarare::cloning
