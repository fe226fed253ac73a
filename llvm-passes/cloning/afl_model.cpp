#include "llvm-passes/cloning/afl_model.h"

#include <llvm/IR/Constants.h>

#include "llvm-passes/llvm_compat.h"

namespace adarare::cloning {
namespace {

// Sanitizers, AFL++'s driver and start-up code, which AFL++ rightly leaves alone.
constexpr std::string_view kToolingPrefixes[] = {
    "LLVMFuzzerC",       "LLVMFuzzerI", "LLVMFuzzerM", "_GLOBAL", "__afl", "__cmplog", "__cxx_",
    "__decide_deferred", "__libc_",     "asan.",       "ign.",    "llvm.", "msan.",    "sancov."};
constexpr std::string_view kToolingParts[] = {".module_ctor", "__asan",      "__lsan", "__msan",
                                              "__sancov",     "__sanitizer", "__ubsan"};
constexpr std::string_view kToolingNames[] = {"ExecuteFilesOnyByOne",  "_fini",
                                              "close_stdout",          "discard_output",
                                              "dup_and_close_stderr",  "maybe_close_fd_mask",
                                              "maybe_duplicate_stderr"};

// AFL++ also skips names that hold one of these, or only start with one of kToolingNames.
constexpr std::string_view kOverlookedParts[] = {"DebugCounter", "DebugLoc", "DwarfDebug", "__san"};

// Earlier releases skip every name with __cxx in it, and so every function that takes a
// std::string.
constexpr int kAflInstrumentsCxxNames = 409;
constexpr int kAflHonoursNoSanitize = 422;

bool starts_with_any(std::string_view name, llvm::ArrayRef<std::string_view> prefixes) {
  return llvm::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool holds_any(std::string_view name, llvm::ArrayRef<std::string_view> parts) {
  return llvm::any_of(parts, [&](std::string_view part) { return name.find(part) != name.npos; });
}

std::vector<std::string> constructor_names(const llvm::Module& module) {
  std::vector<std::string> names;
  const llvm::GlobalVariable* table = module.getNamedGlobal("llvm.global_ctors");
  if (table == nullptr || !table->hasInitializer()) return names;
  for (const llvm::Value* row : table->getInitializer()->operand_values()) {
    const llvm::Constant* entry = llvm::cast<llvm::Constant>(row)->getAggregateElement(1);
    const auto* function = llvm::dyn_cast<llvm::Function>(entry->stripPointerCasts());
    if (function != nullptr && !function->isDeclaration())
      names.push_back(function->getName().str());
  }
  return names;
}

}  // namespace

AflModel::AflModel(const llvm::Module& module, int version)
    : version_(version), list_(version), constructors_(constructor_names(module)) {
  // There can be thousands of these, and is_tooling() has them already.
  std::erase_if(constructors_,
                [&](const std::string& name) { return is_tooling(*module.getFunction(name)); });
}

bool AflModel::is_tooling(const llvm::Function& function) const {
  const std::string_view name = llvm_compat::view(function.getName());
  return starts_with_any(name, kToolingPrefixes) || holds_any(name, kToolingParts) ||
         llvm::is_contained(kToolingNames, name);
}

bool AflModel::instruments(const llvm::Function& function) const {
  if (function.isDeclarationForLinker() || is_tooling(function)) return false;
  if (llvm::isa<llvm::UnreachableInst>(function.getEntryBlock().getTerminator())) return false;
  if (version_ >= kAflHonoursNoSanitize &&
      (function.hasFnAttribute(llvm::Attribute::NoSanitizeCoverage) ||
       function.hasFnAttribute(llvm::Attribute::DisableSanitizerInstrumentation))) {
    return false;
  }
  return !llvm::is_contained(constructors_, function.getName()) &&
         (list_.admits(function) || list_.allows_code_in(function));
}

bool AflModel::would_overlook(const llvm::Function& function) const {
  const std::string_view name = llvm_compat::view(function.getName());
  if (starts_with_any(name, kToolingNames) || holds_any(name, kOverlookedParts)) return true;
  if (version_ < kAflInstrumentsCxxNames && function.getName().contains("__cxx")) return true;
  // AFL++ puts constructors on its deny list, where they may also catch names that end alike.
  const auto ends = [&](const std::string& ending) { return name.ends_with(ending); };
  if (!list_.matches_whole_names() && llvm::any_of(constructors_, ends)) return true;
  return !list_.admits(function);
}

uint64_t AflModel::edges(llvm::Function& function) const {
  return instruments(function) ? count_edges(function, version_) : 0;
}

}  // namespace adarare::cloning
