// Registers our steps at the end of link-time optimisation. AFL++ registers at the same point, and
// passes there run in the order in which their plugins were loaded. Ours is loaded first, so the
// step that follows AFL++ registers late, while the pipeline is being built.

#include <llvm/Config/llvm-config.h>

#include "llvm-passes/plugin/steps.h"

#if LLVM_VERSION_MAJOR < 15

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/IPO/PassManagerBuilder.h>

namespace adarare::plugin {
namespace {

struct BeforeAfl : llvm::ModulePass {
  static inline char id = 0;
  BeforeAfl() : ModulePass(id) {}
  llvm::StringRef getPassName() const override { return "AdaRare, before AFL++"; }
  bool runOnModule(llvm::Module& module) override {
    run_before_afl(module);
    return true;
  }
};

struct AfterAfl : llvm::ModulePass {
  static inline char id = 0;
  AfterAfl() : ModulePass(id) {}
  llvm::StringRef getPassName() const override { return "AdaRare, after AFL++"; }
  bool runOnModule(llvm::Module& module) override {
    run_after_afl(module);
    return true;
  }
};

const llvm::RegisterStandardPasses kRegistration(
    llvm::PassManagerBuilder::EP_FullLinkTimeOptimizationLast,
    [](const llvm::PassManagerBuilder& builder, llvm::legacy::PassManagerBase& passes) {
      passes.add(new BeforeAfl);
      // A builder's own extensions follow those of all plugins. The linker's builder is not const.
      const_cast<llvm::PassManagerBuilder&>(builder).addExtension(
          llvm::PassManagerBuilder::EP_FullLinkTimeOptimizationLast,
          [](const llvm::PassManagerBuilder&, llvm::legacy::PassManagerBase& later) {
            later.add(new AfterAfl);
          });
    });

}  // namespace
}  // namespace adarare::plugin

#else

#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace adarare::plugin {
namespace {

struct BeforeAfl : llvm::PassInfoMixin<BeforeAfl> {
  static bool isRequired() { return true; }
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    return run_before_afl(module) ? llvm::PreservedAnalyses::none()
                                  : llvm::PreservedAnalyses::all();
  }
};

struct AfterAfl : llvm::PassInfoMixin<AfterAfl> {
  static bool isRequired() { return true; }
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    return run_after_afl(module) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

void register_steps(llvm::PassBuilder& builder) {
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(BeforeAfl());
      });
  // By the time that the start of the pipeline is built, every plugin has registered.
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&builder](llvm::ModulePassManager&, llvm::OptimizationLevel) {
        builder.registerFullLinkTimeOptimizationLastEPCallback(
            [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
              passes.addPass(AfterAfl());
            });
      });
}

}  // namespace
}  // namespace adarare::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "AdaRare", "1", adarare::plugin::register_steps};
}

#endif
