// Chooses the values that probes show: indexes into objects of a known size, reads of constant
// tables, and amounts. Each probe costs a test in every run, so none goes where the compiler can
// tell that the value is harmless.
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/llvm_compat.h"

namespace adarare::comparisons {
namespace {

using binary::SiteRole;

constexpr uint64_t kLeastElements = 4;
constexpr uint64_t kLeastEntries = 8;
constexpr uint64_t kMostEntries = 1 << 16;
// Havoc gives a byte its greatest value by itself.
constexpr uint64_t kLeastAmountLimit = 256;

struct SizedCall {
  std::string_view callee;
  unsigned argument;
};

constexpr auto kSizedCalls = std::to_array<SizedCall>({{"malloc", 0},
                                                       {"calloc", 0},
                                                       {"calloc", 1},
                                                       {"realloc", 1},
                                                       {"_Znwm", 0},
                                                       {"_Znam", 0},
                                                       {"memcpy", 2},
                                                       {"memmove", 2},
                                                       {"memset", 2},
                                                       {"__asan_memcpy", 2},
                                                       {"__asan_memmove", 2},
                                                       {"__asan_memset", 2},
                                                       {"strncpy", 2}});

std::string_view callee_name(const llvm::CallBase& call) {
  return llvm_compat::view(call.getCalledOperand()->stripPointerCasts()->getName());
}

class ProbeFinder {
 public:
  ProbeFinder(llvm::Function& function, const points_to::Sanitizers& sanitizers)
      : sanitizers_(sanitizers),
        layout_(function.getParent()->getDataLayout()),
        library_facts_(llvm::Triple(function.getParent()->getTargetTriple())),
        library_(library_facts_),
        assumptions_(function),
        dominators_(function),
        loops_(dominators_),
        evolution_(function, library_, assumptions_, dominators_, loops_) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadata("nosanitize")) continue;
      if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
        if (address->getType()->isPointerTy() && !probe_table(*address)) probe_indexes(*address);
      } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        probe_sizes(*call);
      }
    }
    for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) probe_count(*loop);
  }

  std::vector<Site> probes;

 private:
  Site& add(SiteRole role, llvm::Instruction& before, llvm::Value* value, uint64_t limit) {
    return probes.emplace_back(
        Site{.instruction = &before,
             .kind = binary::ComparisonKind::kLess,
             .left = value,
             .right = llvm::ConstantInt::get(llvm::Type::getInt64Ty(before.getContext()), limit),
             .right_is_constant = true,
             .bits = 64,
             .role = role});
  }

  bool may_vary(llvm::Value* value) const {
    return !llvm::isa<llvm::Constant>(value) && value->getType()->isIntegerTy() &&
           !comes_from_tool(*value, sanitizers_);
  }

  uint64_t greatest(llvm::Value* value) {
    return evolution_.getUnsignedRangeMax(evolution_.getSCEV(value)).getLimitedValue();
  }

  // The loop's count is probed instead, once for all its rounds.
  bool counts_rounds(llvm::Value* value) {
    const llvm::SCEV* index = evolution_.getSCEV(value);
    if (const auto* cast = llvm::dyn_cast<llvm::SCEVCastExpr>(index)) index = cast->getOperand();
    const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(index);
    return counter != nullptr &&
           !llvm::isa<llvm::SCEVCouldNotCompute>(
               evolution_.getSymbolicMaxBackedgeTakenCount(counter->getLoop()));
  }

  uint64_t size_of(llvm::Type* type) const {
    return type->isSized() ? layout_.getTypeAllocSize(type).getKnownMinValue() : 0;
  }

  // 0 if it is not known.
  uint64_t size_of(const llvm::Value& object) const {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&object)) {
      if (points_to::is_instrumentation(llvm_compat::view(global->getName()))) return 0;
      return sanitizers_.is_padded(*global) ? sanitizers_.size_without_padding(*global)
                                            : size_of(global->getValueType());
    }
    if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&object)) {
      return slot->isArrayAllocation() ? 0 : size_of(slot->getAllocatedType());
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&object);
    if (call == nullptr || call->arg_size() != 1) return 0;
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    const std::string_view callee = callee_name(*call);
    return size != nullptr && (callee == "malloc" || callee == "_Znam") ? size->getZExtValue() : 0;
  }

  // An entry is what the last index that varies steps over, so a table of states and characters
  // has one for each pair.
  bool probe_table(llvm::GetElementPtrInst& address) {
    auto* table = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(&address));
    if (table == nullptr || !table->isConstant()) return false;
    llvm::Type* entry = nullptr;
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
      if (may_vary(step.getOperand()) && !counts_rounds(step.getOperand())) {
        entry = step.getIndexedType();
      }
    }
    if (entry == nullptr || entry->isFloatingPointTy() || size_of(entry) == 0) return false;
    const uint64_t entries = size_of(*table) / size_of(entry);
    if (entries < kLeastEntries || entries > kMostEntries) return false;

    llvm::Instruction* next = address.getNextNode();
    while (llvm::isa<llvm::AllocaInst>(next)) next = next->getNextNode();
    Site& probe = add(SiteRole::kTable, *next, &address, entries);
    probe.object = table;
    probe.stride = size_of(entry);
    return true;
  }

  void probe_indexes(llvm::GetElementPtrInst& address) {
    uint64_t room = size_of(*address.getPointerOperand()->stripPointerCasts());
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
      llvm::Value* index = step.getOperand();
      const uint64_t element = size_of(step.getIndexedType());
      const uint64_t elements = element == 0 ? 0 : room / element;
      room = element;
      if (elements >= kLeastElements && may_vary(index) && greatest(index) >= elements &&
          !counts_rounds(index) && is_first(address, index, elements)) {
        add(SiteRole::kIndex, address, index, elements);
      }
    }
  }

  void probe_amount(llvm::Instruction& before, llvm::Value* amount) {
    if (!may_vary(amount)) return;
    const uint64_t limit = std::min(greatest(amount), binary::kHugeAmount);
    if (limit >= kLeastAmountLimit && is_first(before, amount, limit)) {
      add(SiteRole::kAmount, before, amount, limit);
    }
  }

  void probe_sizes(llvm::CallBase& call) {
    if (auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
      return probe_amount(call, copy->getLength());
    }
    const std::string_view callee = callee_name(call);
    for (const SizedCall& known : kSizedCalls) {
      if (known.callee == callee && known.argument < call.arg_size()) {
        probe_amount(call, call.getArgOperand(known.argument));
      }
    }
  }

  // What a counter rises to, or falls from.
  void probe_count(const llvm::Loop& loop) {
    llvm::BasicBlock* way_in = loop.getLoopPredecessor();
    if (way_in == nullptr || !llvm::isa<llvm::BranchInst>(way_in->getTerminator())) return;
    const auto counter_of = [&](llvm::Value* value) {
      const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(value));
      return counter != nullptr && counter->getLoop() == &loop ? counter : nullptr;
    };
    llvm::SmallVector<llvm::BasicBlock*, 4> exiting;
    loop.getExitingBlocks(exiting);
    for (const llvm::BasicBlock* block : exiting) {
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
      const auto* test = branch != nullptr && branch->isConditional()
                             ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                             : nullptr;
      if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) continue;
      for (const unsigned side : {0, 1}) {
        const llvm::SCEVAddRecExpr* counter = counter_of(test->getOperand(side));
        llvm::Value* bound = test->getOperand(1 - side);
        if (counter == nullptr || !loop.isLoopInvariant(bound)) continue;
        if (!evolution_.isKnownNegative(counter->getStepRecurrence(evolution_))) {
          probe_amount(*way_in->getTerminator(), bound);
          continue;
        }
        for (llvm::PHINode& phi : loop.getHeader()->phis()) {
          llvm::Value* tested = test->getOperand(side);
          if (&phi == tested || llvm::is_contained(phi.incoming_values(), tested)) {
            probe_amount(*way_in->getTerminator(), phi.getIncomingValueForBlock(way_in));
          }
        }
      }
    }
  }

  // False if an earlier probe shows the same whenever this one would.
  bool is_first(const llvm::Instruction& place, const llvm::Value* value, uint64_t limit) {
    auto& earlier = places_[{value, limit}];
    const auto comes_before = [&](const llvm::Instruction* other) {
      return other == &place || dominators_.dominates(other, &place);
    };
    if (llvm::any_of(earlier, comes_before)) return false;
    earlier.push_back(&place);
    return true;
  }

  const points_to::Sanitizers& sanitizers_;
  const llvm::DataLayout& layout_;
  llvm::TargetLibraryInfoImpl library_facts_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::ScalarEvolution evolution_;
  llvm::DenseMap<std::pair<const llvm::Value*, uint64_t>,
                 llvm::SmallVector<const llvm::Instruction*, 1>>
      places_;
};

}  // namespace

std::vector<Site> find_probes(llvm::Function& function, const points_to::Sanitizers& sanitizers) {
  return ProbeFinder(function, sanitizers).probes;
}

}  // namespace adarare::comparisons
