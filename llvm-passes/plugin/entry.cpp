// Registers our steps at the start and the end of link-time optimisation. AFL++ registers at the
// end too, and passes there run in the order in which their plugins were loaded. Ours is loaded
// first, so the step that follows AFL++ registers late, while the pipeline is being built.

#include <llvm/Config/llvm-config.h>

#include "llvm-passes/plugin/steps.h"

#if LLVM_VERSION_MAJOR < 15

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Transforms/IPO/PassManagerBuilder.h>

namespace adarare::plugin {
namespace {

template <bool (*step)(llvm::Module&)>
struct Step : llvm::ModulePass {
  static inline char id = 0;
  Step() : ModulePass(id) {}
  llvm::StringRef getPassName() const override { return "AdaRare"; }
  bool runOnModule(llvm::Module& module) override {
    step(module);
    return true;
  }
};

const llvm::RegisterStandardPasses kEarlyRegistration(
    llvm::PassManagerBuilder::EP_FullLinkTimeOptimizationEarly,
    [](const llvm::PassManagerBuilder&, llvm::legacy::PassManagerBase& passes) {
      passes.add(new Step<run_before_optimiser>);
    });

const llvm::RegisterStandardPasses kRegistration(
    llvm::PassManagerBuilder::EP_FullLinkTimeOptimizationLast,
    [](const llvm::PassManagerBuilder& builder, llvm::legacy::PassManagerBase& passes) {
      passes.add(new Step<run_before_afl>);
      // A builder's own extensions follow those of all plugins. The linker's builder is not const.
      const_cast<llvm::PassManagerBuilder&>(builder).addExtension(
          llvm::PassManagerBuilder::EP_FullLinkTimeOptimizationLast,
          [](const llvm::PassManagerBuilder&, llvm::legacy::PassManagerBase& later) {
            later.add(new Step<run_after_afl>);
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

template <bool (*step)(llvm::Module&)>
struct Step : llvm::PassInfoMixin<Step<step> > {
  static bool isRequired() { return true; }
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager&) {
    return step(module) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

void register_steps(llvm::PassBuilder& builder) {
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(Step<run_before_afl>());
      });
  // By the time that the start of the pipeline is built, every plugin has registered.
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&builder](llvm::ModulePassManager& first, llvm::OptimizationLevel) {
        first.addPass(Step<run_before_optimiser>());
        builder.registerFullLinkTimeOptimizationLastEPCallback(
            [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
              passes.addPass(Step<run_after_afl>());
            });
      });
}

}  // namespace
}  // namespace adarare::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "AdaRare", "1", adarare::plugin::register_steps};
}

#endif
