// AFL++ splits a function's critical edges, and gives an id to each block whose execution does not
// follow from that of its neighbours. It then adds two ids for each decision that is made without
// a branch. The splitting is only imagined here, so that counting leaves the function as it is.

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/llvm_compat.h"

namespace adarare::cloning {
namespace {

constexpr int kAflCountsComparisons = 435;
constexpr int kAflDropsVectorSelects = 440;

bool is_dead_end(const llvm::BasicBlock& block) {
  return llvm::isa<llvm::UnreachableInst>(llvm_compat::first_real_instruction(block));
}

bool gets_split(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
  const llvm::Instruction& terminator = *from.getTerminator();
  return terminator.getNumSuccessors() > 1 && to.hasNPredecessorsOrMore(2) && !to.isEHPad() &&
         !is_dead_end(to) && !llvm_compat::has_unsplittable_edges(terminator);
}

class BlockCounter {
 public:
  explicit BlockCounter(llvm::Function& function)
      : dominators_(function), post_dominators_(function) {}

  // The ids of the block and of the blocks that splitting puts on its way out.
  uint64_t count(const llvm::BasicBlock& block) const {
    uint64_t ids = gets_id(block) ? 1 : 0;
    for (const llvm::BasicBlock* next : llvm::successors(&block)) {
      if (gets_split(block, *next) && !is_only_way_in(block, *next)) ++ids;
    }
    return ids;
  }

 private:
  bool is_only_way_in(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const {
    return dominators_.dominates(llvm::BasicBlockEdge(&from, &to), &to);
  }

  bool gets_id(const llvm::BasicBlock& block) const {
    if (is_dead_end(block)) return false;
    if (block.isEntryBlock()) return block.getNextNode() == nullptr;

    const auto dominated = [&](const llvm::BasicBlock* next) {
      return gets_split(block, *next) || dominators_.dominates(&block, next);
    };
    const auto post_dominated = [&](const llvm::BasicBlock* previous) {
      return gets_split(*previous, block) || post_dominators_.dominates(&block, previous);
    };
    const bool told_by_successors =
        !llvm::succ_empty(&block) && llvm::all_of(llvm::successors(&block), dominated);
    const bool told_by_predecessors =
        block.hasNPredecessorsOrMore(2) && llvm::all_of(llvm::predecessors(&block), post_dominated);
    return !told_by_successors && !told_by_predecessors;
  }

  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
};

// Whether the comparison's outcome shows in a branch or a select, perhaps after some logic.
bool steers_something(const llvm::CmpInst& comparison) {
  const auto is_bit = [](const llvm::Value* value) { return value->getType()->isIntegerTy(1); };
  llvm::SmallSetVector<const llvm::Value*, 8> carriers;
  carriers.insert(&comparison);
  for (size_t i = 0; i < carriers.size(); ++i) {
    const llvm::Value* carrier = carriers[i];
    for (const llvm::User* user : carrier->users()) {
      if (llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::SelectInst>(user)) {
        if (user->getOperand(0) == carrier) return true;
      } else if (llvm::isa<llvm::PHINode>(user)) {
        if (is_bit(user)) return true;
      } else if (llvm::isa<llvm::CastInst>(user)) {
        if (is_bit(user) || is_bit(carrier)) carriers.insert(user);
      } else if (llvm::isa<llvm::BinaryOperator, llvm::FreezeInst>(user) && is_bit(user)) {
        carriers.insert(user);
      }
    }
  }
  return false;
}

bool is_atomic_decision(const llvm::Instruction& instruction) {
  using Update = llvm::AtomicRMWInst;
  const auto* update = llvm::dyn_cast<Update>(&instruction);
  if (update == nullptr) return llvm::isa<llvm::AtomicCmpXchgInst>(instruction);
  const Update::BinOp operation = update->getOperation();
  return operation == Update::Min || operation == Update::Max || operation == Update::UMin ||
         operation == Update::UMax;
}

uint64_t branchless_decisions(const llvm::Instruction& instruction, int afl_version) {
  if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
    const llvm::Type* condition = select->getCondition()->getType();
    if (condition->isIntegerTy()) return 1;
    const auto* lanes = llvm::dyn_cast<llvm::FixedVectorType>(condition);
    const bool counts_lanes =
        afl_version >= kAflCountsLanesSoundly && afl_version < kAflDropsVectorSelects;
    return lanes != nullptr && counts_lanes ? lanes->getNumElements() : 0;
  }
  if (afl_version < kAflCountsComparisons) return 0;
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
    return comparison->getType()->isIntegerTy() && !steers_something(*comparison) ? 1 : 0;
  }
  return is_atomic_decision(instruction) ? 1 : 0;
}

}  // namespace

uint64_t count_edges(llvm::Function& function, int afl_version) {
  const BlockCounter blocks(function);
  uint64_t edges = 0;
  for (const llvm::BasicBlock& block : function) {
    edges += blocks.count(block);
    for (const llvm::Instruction& instruction : block) {
      edges += 2 * branchless_decisions(instruction, afl_version);
    }
  }
  return edges;
}

}  // namespace adarare::cloning
