#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/workarounds/workarounds.h"

namespace adarare::workarounds {
namespace {

// Marks the declarations whose calls stand for selects.
constexpr const char* kStandInMark = "adarare.select";

void put_in_place_of(llvm::Instruction& old, llvm::Instruction* replacement) {
  replacement->insertAfter(&old);
  replacement->setDebugLoc(old.getDebugLoc());
  replacement->copyIRFlags(&old);
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

}  // namespace

bool hide_vector_selects(llvm::Module& module, int afl_version) {
  if (afl_version >= cloning::kAflCountsLanesSoundly) return false;
  llvm::DenseMap<llvm::Type*, llvm::Function*> stand_ins;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& select : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (!llvm::isa<llvm::SelectInst>(select)) continue;
      llvm::Type* condition = select.getOperand(0)->getType();
      if (!condition->isVectorTy()) continue;

      llvm::Type* value = select.getType();
      llvm::Function*& stand_in = stand_ins[value];
      if (stand_in == nullptr) {
        auto* type = llvm::FunctionType::get(value, {condition, value, value}, /*isVarArg=*/false);
        stand_in =
            llvm::Function::Create(type, llvm::Function::ExternalLinkage, kStandInMark, module);
        stand_in->addFnAttr(kStandInMark);
      }
      const llvm::SmallVector<llvm::Value*, 3> operands(select.operand_values());
      put_in_place_of(select, llvm::CallInst::Create(stand_in, operands));
    }
  }
  return !stand_ins.empty();
}

bool restore_vector_selects(llvm::Module& module) {
  bool found = false;
  for (llvm::Function& stand_in : llvm::make_early_inc_range(module)) {
    if (!stand_in.hasFnAttribute(kStandInMark)) continue;
    while (!stand_in.use_empty()) {
      auto& call = llvm::cast<llvm::CallInst>(*stand_in.user_back());
      put_in_place_of(call, llvm::SelectInst::Create(call.getArgOperand(0), call.getArgOperand(1),
                                                     call.getArgOperand(2)));
    }
    stand_in.eraseFromParent();
    found = true;
  }
  return found;
}

}  // namespace adarare::workarounds
