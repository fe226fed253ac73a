// What the map needs to know about calls.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

#include <cstdint>

namespace adarare::program_map {

// Null for anything but a direct call. It sees through casts and aliases.
const llvm::Function* direct_callee(const llvm::Instruction& instruction);

// Whether it allocates, frees, copies, fills or scans memory.
bool handles_memory(const llvm::Function& function);

// The functions during which coverage may be wiped, as it is between the rounds of __AFL_LOOP.
llvm::DenseSet<const llvm::Function*> functions_that_restart(const llvm::Module& module);

// The fewest calls that lead to each function from one that is exported, or is a constructor. To
// take a function's address counts as calling it, so that callbacks and virtual methods have a
// depth too. Functions that nothing leads to are absent.
llvm::DenseMap<const llvm::Function*, uint32_t> call_depths(const llvm::Module& module);

}  // namespace adarare::program_map
