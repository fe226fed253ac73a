// A plugin for the compiler, which gives each of UBSan's checks a trap of its own.
//
// When it optimises, clang sends all checks of one kind in a function to one trap, which has no
// line. Faults in different places then look alike. This pass runs before any optimisation, while
// each check's branch still has its line. The linker's plugin would come too late: by then several
// checks may share a branch.

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace adarare::traps {
namespace {

// The trap, if that is all that the block does.
const llvm::IntrinsicInst* trap_of(const llvm::BasicBlock& block) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&block.front());
  const bool is_trap = call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::ubsantrap;
  return is_trap && llvm::isa<llvm::UnreachableInst>(call->getNextNode()) ? call : nullptr;
}

// `nomerge` keeps the optimiser from joining the traps again. An older code generator ignores that
// on a trap, but never joins blocks across inline assembly, even if it is empty.
llvm::BasicBlock* own_trap(const llvm::IntrinsicInst& shared, llvm::Instruction& check) {
  auto* block = llvm::BasicBlock::Create(check.getContext(), "trap", check.getFunction());
  llvm::IRBuilder<> emit(block);
  emit.SetCurrentDebugLocation(check.getDebugLoc() ? check.getDebugLoc() : shared.getDebugLoc());
  auto* barrier = llvm::InlineAsm::get(llvm::FunctionType::get(emit.getVoidTy(), false), "", "",
                                       /*hasSideEffects=*/true);
  for (llvm::CallInst* call :
       {emit.CreateCall(barrier), emit.Insert(llvm::cast<llvm::CallInst>(shared.clone()))}) {
    call->addFnAttr(llvm::Attribute::NoMerge);
    call->addFnAttr(llvm::Attribute::NoUnwind);
  }
  emit.CreateUnreachable();
  return block;
}

struct SeparateTraps : llvm::PassInfoMixin<SeparateTraps> {
  static bool isRequired() { return true; }

  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    llvm::SmallVector<llvm::BasicBlock*> shared;
    for (llvm::BasicBlock& block : function) {
      if (!block.isEntryBlock() && trap_of(block) != nullptr) shared.push_back(&block);
    }
    for (llvm::BasicBlock* block : shared) {
      while (!llvm::pred_empty(block)) {
        llvm::Instruction& check = *(*llvm::pred_begin(block))->getTerminator();
        check.replaceSuccessorWith(block, own_trap(*trap_of(*block), check));
      }
      block->eraseFromParent();
    }
    return shared.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
  }
};

void register_pass(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(llvm::createModuleToFunctionPassAdaptor(SeparateTraps()));
      });
}

}  // namespace
}  // namespace adarare::traps

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "AdaRareTraps", "1", adarare::traps::register_pass};
}
