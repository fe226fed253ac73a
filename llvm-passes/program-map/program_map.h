// The program map: what each of AFL++'s ids stands for. docs/program-map.md describes it.
//
// The steps: counters, trace_flow, simplify, encode. Each visits an instruction, a block or a link
// a fixed number of times, apart from sorting. line_table.h adds a second section.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::program_map {

// Runs on the whole program, after AFL++'s pass, and changes no code. Returns false, having added
// nothing, if the program computes its ids at run time.
bool embed_program_map(llvm::Module& module, llvm::StringRef policy);

}  // namespace adarare::program_map
