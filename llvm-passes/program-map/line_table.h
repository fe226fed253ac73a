// The line table: every block of the program, with all of its source lines. The program map has one
// line for each id, which is too coarse to find a change in.
#pragma once

#include <llvm/IR/Module.h>

#include "llvm-passes/program-map/counters.h"

namespace adarare::program_map {

// Before the comparisons are instrumented. Adds nothing to a program without debug information.
void embed_line_table(llvm::Module& module, const CounterFinder& counters);

}  // namespace adarare::program_map
