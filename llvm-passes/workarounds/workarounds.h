// Keeps AFL++'s LTO pass from harming a program, or overlooking part of it.
//
// Each workaround disguises some code just before that pass and restores it just after. No
// optimisation runs in between, so the program that is generated has its own names and
// instructions. A disguise is kept in the module, so the two steps share no other state.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace adarare::workarounds {

// An older AFL++ counts the lanes of a vector `select` at undefined places in the map, so that
// correct code crashes. Hidden from it, the code stays vectorised and its lanes get no counters.
// Each returns whether any function changed.
bool hide_vector_selects(llvm::Module& module, int afl_version);
bool restore_vector_selects(llvm::Module& module);

// Renames each function that cloning/afl_model.h wants instrumented and AFL++ would skip. Before
// 4.09c that is every one whose mangled name mentions std::string.
llvm::Error rename_skipped_functions(llvm::Module& module, int afl_version);
void restore_names(llvm::Module& module);

}  // namespace adarare::workarounds
