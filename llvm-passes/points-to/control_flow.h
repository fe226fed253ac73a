#pragma once

#include <vector>

#include "llvm-passes/points-to/budget.h"
#include "llvm-passes/points-to/program.h"

namespace adarare::points_to {

// What SSA construction needs to know of a procedure's blocks, by their numbers.
struct ControlFlow {
  struct Block {
    uint32_t dominator = kNone;  // The immediate one.
    llvm::SmallVector<uint32_t, 2> predecessors;
    llvm::SmallVector<uint32_t, 2> frontier;
  };

  ControlFlow() = default;
  // Must not be used if it exhausts the budget.
  ControlFlow(const Procedure& procedure, Budget& budget);

  // The blocks in which values that the given ones define meet others.
  std::vector<uint32_t> iterated_frontier(std::vector<uint32_t> defining, Budget& budget) const;

  std::vector<Block> blocks;
  llvm::SmallVector<uint32_t, 2> returns;
};

}  // namespace adarare::points_to
