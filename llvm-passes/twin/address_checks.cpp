#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/SpecialCaseList.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/IPO.h>
#include <llvm/Transforms/Instrumentation/AddressSanitizer.h>

#if LLVM_VERSION_MAJOR < 15
#include <llvm/IR/LegacyPassManager.h>
#else
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#endif

#include "llvm-passes/llvm_compat.h"
#include "llvm-passes/twin/twin.h"

namespace adarare::twin {
namespace {

bool is_listed(const llvm::Function& function, const llvm::SpecialCaseList& list) {
  const llvm::DISubprogram* source = function.getSubprogram();
  return list.inSection("address", "fun", function.getName()) ||
         (source != nullptr && list.inSection("address", "src", source->getFilename()));
}

// An ifunc's resolver runs before the shadow memory exists.
void mark_functions(llvm::Module& module, const llvm::SpecialCaseList& ignored) {
  llvm::SmallPtrSet<const llvm::Function*, 8> resolvers;
  for (const llvm::GlobalIFunc& ifunc : module.ifuncs())
    resolvers.insert(ifunc.getResolverFunction());
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(llvm::Attribute::Naked) ||
        resolvers.contains(&function) || is_listed(function, ignored) ||
        llvm_compat::view(function.getName()).starts_with("__afl_")) {
      continue;
    }
    function.addFnAttr(llvm::Attribute::SanitizeAddress);
    // The stacks of allocations are found through these.
    function.addFnAttr("frame-pointer", "all");
  }
}

// Dead code goes first, since it would only make the link slow. The scopes of variables are not
// checked: an optimiser that knew of no sanitizer may have moved a read out of one. The code can go
// on after a report, though only divert_bad_reads() has it do so.
#if LLVM_VERSION_MAJOR < 15

void run_passes(llvm::Module& module) {
  llvm::legacy::PassManager passes;
  passes.add(llvm::createGlobalDCEPass());
  passes.add(llvm::createAddressSanitizerFunctionPass(/*CompileKernel=*/false, /*Recover=*/true));
  passes.add(llvm::createModuleAddressSanitizerLegacyPassPass(
      /*CompileKernel=*/false, /*Recover=*/true, /*UseGlobalsGC=*/false,
      /*UseOdrIndicator=*/false));
  passes.run(module);
}

#else

void run_passes(llvm::Module& module) {
#if LLVM_VERSION_MAJOR < 16
  using AddressChecks = llvm::ModuleAddressSanitizerPass;
#else
  using AddressChecks = llvm::AddressSanitizerPass;
#endif
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder;
  builder.registerFunctionAnalyses(functions);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::ModulePassManager passes;
  passes.addPass(llvm::GlobalDCEPass());
  llvm::AddressSanitizerOptions options;
  options.Recover = true;
  passes.addPass(AddressChecks(options, /*UseGlobalGC=*/false));
  passes.run(module, modules);
}

#endif

}  // namespace

llvm::Error add_address_checks(llvm::Module& module, llvm::StringRef ignore_list) {
  const auto refusal = [](const std::string& cause) {
    return llvm::createStringError(llvm::inconvertibleErrorCode(), cause.c_str());
  };
  const llvm::GlobalValue* allocator = module.getNamedValue("malloc");
  if (allocator != nullptr && !allocator->isDeclaration()) {
    return refusal("it defines its own malloc, which AddressSanitizer must replace");
  }
  std::string problem;
  const auto ignored =
      llvm::SpecialCaseList::create({ignore_list.str()}, *llvm::vfs::getRealFileSystem(), problem);
  if (!ignored) return refusal("ADARARE_SANITIZE_IGNORE: " + problem);

  mark_functions(module, *ignored);
  run_passes(module);
  divert_bad_reads(module);
  copy_harness_input(module);
  return llvm::Error::success();
}

}  // namespace adarare::twin
