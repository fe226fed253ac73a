#include "llvm-passes/points-to/control_flow.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace adarare::points_to {

ControlFlow::ControlFlow(const Procedure& procedure, Budget& budget)
    : blocks(procedure.blocks.size()) {
  budget.spend(8 * blocks.size());
  budget.allocate(sizeof(Block) * blocks.size());
  llvm::DenseMap<const llvm::BasicBlock*, uint32_t> numbers;
  for (uint32_t i = 0; i < blocks.size(); ++i) numbers[procedure.blocks[i]] = i;

  const llvm::DominatorTree tree(*procedure.function);
  for (uint32_t i = 0; i < blocks.size(); ++i) {
    const llvm::BasicBlock* block = procedure.blocks[i];
    if (i != 0) blocks[i].dominator = numbers[tree[block]->getIDom()->getBlock()];
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) returns.push_back(i);
    for (const llvm::BasicBlock* successor : llvm::successors(block)) {
      auto& predecessors = blocks[numbers[successor]].predecessors;
      if (predecessors.empty() || predecessors.back() != i) predecessors.push_back(i);
    }
  }

  for (uint32_t join = 0; join < blocks.size() && !budget.exhausted(); ++join) {
    for (uint32_t block : blocks[join].predecessors) {
      for (; block != blocks[join].dominator; block = blocks[block].dominator) {
        auto& frontier = blocks[block].frontier;
        if (!frontier.empty() && frontier.back() == join) break;
        frontier.push_back(join);
        budget.allocate(2 * sizeof(join));
      }
    }
  }
}

std::vector<uint32_t> ControlFlow::iterated_frontier(std::vector<uint32_t> defining,
                                                     Budget& budget) const {
  std::vector<uint32_t> joins;
  llvm::SmallDenseSet<uint32_t, 16> seen;
  while (!defining.empty()) {
    const Block& block = blocks[defining.back()];
    defining.pop_back();
    budget.spend(1 + block.frontier.size());
    for (const uint32_t join : block.frontier) {
      if (!seen.insert(join).second) continue;
      joins.push_back(join);
      defining.push_back(join);
    }
  }
  return joins;
}

}  // namespace adarare::points_to
