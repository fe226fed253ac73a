#include "llvm-passes/cloning/promotion.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

namespace adarare::cloning {
namespace {

// LLVM would also convert between an integer and a pointer or a float, which travel differently.
bool passed_alike(const llvm::Type* one, const llvm::Type* other) {
  return one == other || (one->isPointerTy() && other->isPointerTy());
}

bool fits_call(const llvm::CallBase& call, llvm::Function& target) {
  const llvm::ArrayRef<llvm::Type*> given = call.getFunctionType()->subtypes();
  const llvm::ArrayRef<llvm::Type*> taken = target.getFunctionType()->subtypes();
  return call.getCallingConv() == target.getCallingConv() &&
         call.getFunctionType()->isVarArg() == target.isVarArg() &&
         std::equal(given.begin(), given.end(), taken.begin(), taken.end(), passed_alike) &&
         llvm::isLegalToPromote(call, &target);
}

std::vector<llvm::CallBase*> promotable_calls(llvm::Module& module, const Obstacles& obstacles) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker() || obstacles.is_frozen(function)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->isIndirectCall() && !call->isMustTailCall() &&
          !call->hasOperandBundles() && !call->cannotDuplicate()) {
        calls.push_back(call);
      }
    }
  }
  return calls;
}

}  // namespace

Promotions promote_indirect_calls(llvm::Module& module, const points_to::Analysis& analysis,
                                  const Obstacles& obstacles, unsigned most_targets,
                                  uint64_t spare_edges) {
  Promotions promotions;
  for (llvm::CallBase* call : promotable_calls(module, obstacles)) {
    std::vector<llvm::Function*> targets = analysis.targets(*call);
    if (targets.size() > most_targets) continue;
    std::erase_if(targets, [&](llvm::Function* target) {
      return target->isDeclarationForLinker() || !obstacles.of(*target).empty() ||
             !fits_call(*call, *target);
    });

    // At worst, each call ends up in a block of its own and needs another on its way out.
    const uint64_t most_edges = 2 * (targets.size() + 1);
    if (targets.empty() || most_edges > spare_edges) continue;
    spare_edges -= most_edges;
    for (llvm::Function* target : targets) {
      promotions[&llvm::promoteCallWithIfThenElse(*call, target)] = call;
    }
  }
  return promotions;
}

}  // namespace adarare::cloning
