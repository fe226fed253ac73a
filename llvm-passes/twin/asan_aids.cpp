#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>

#include "llvm-passes/twin/twin.h"

namespace adarare::twin {
namespace {

bool takes_input(const llvm::Function& harness) {
  return !harness.isDeclaration() && harness.arg_size() == 2 &&
         harness.getArg(0)->getType()->isPointerTy() && harness.getArg(1)->getType()->isIntegerTy();
}

}  // namespace

bool divert_bad_reads(llvm::Module& module) {
  bool has_changed = false;
  for (const int size : {1, 2, 4, 8, 16}) {
    const std::string name = "report_load" + std::to_string(size) + "_noabort";
    llvm::Function* report = module.getFunction("__asan_" + name);
    if (report == nullptr) continue;
    for (llvm::User* user : llvm::make_early_inc_range(report->users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr ||
          call->getFunction()->getFnAttribute("frame-pointer").getValueAsString() != "all")
        continue;
      call->setCalledFunction(
          module.getOrInsertFunction("__adarare_" + name, report->getFunctionType()));
      has_changed = true;
    }
  }
  return has_changed;
}

// The copy is made in the harness itself, so a stack trace has the frames that libFuzzer's would.
bool copy_harness_input(llvm::Module& module) {
  llvm::Function* harness = module.getFunction("LLVMFuzzerTestOneInput");
  if (harness == nullptr || !takes_input(*harness) || module.getFunction("__asan_init") == nullptr)
    return false;

  llvm::IRBuilder<> builder(&*harness->getEntryBlock().getFirstInsertionPt());
  if (llvm::DISubprogram* source = harness->getSubprogram()) {
    builder.SetCurrentDebugLocation(
        llvm::DILocation::get(module.getContext(), source->getLine(), 0, source));
  }
  llvm::Argument* input = harness->getArg(0);
  llvm::Type* pointer = input->getType();
  llvm::Type* size_type = builder.getIntPtrTy(module.getDataLayout());
  llvm::Value* size = builder.CreateZExtOrTrunc(harness->getArg(1), size_type);
  llvm::Value* copy =
      builder.CreateCall(module.getOrInsertFunction("malloc", pointer, size_type), size);
  input->replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, llvm::MaybeAlign(), input, llvm::MaybeAlign(), size);

  const llvm::FunctionCallee release =
      module.getOrInsertFunction("free", builder.getVoidTy(), pointer);
  llvm::EscapeEnumerator exits(*harness, "", /*HandleExceptions=*/false);
  while (llvm::IRBuilder<>* exit = exits.Next()) exit->CreateCall(release, copy);
  return true;
}

}  // namespace adarare::twin
