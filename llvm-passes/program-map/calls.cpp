#include "llvm-passes/program-map/calls.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <vector>

#include "llvm-passes/llvm_compat.h"

namespace adarare::program_map {
namespace {

constexpr std::string_view kMemoryFunctions[] = {
    "aligned_alloc",  "bcmp",    "bcopy",        "bzero",    "calloc",  "free",    "malloc",
    "memalign",       "memccpy", "memchr",       "memcmp",   "memcpy",  "memmem",  "memmove",
    "mempcpy",        "memrchr", "memset",       "mmap",     "mmap64",  "mremap",  "munmap",
    "posix_memalign", "realloc", "reallocarray", "snprintf", "sprintf", "stpcpy",  "stpncpy",
    "strcat",         "strchr",  "strcmp",       "strcpy",   "strdup",  "strlcat", "strlcpy",
    "strlen",         "strncat", "strncmp",      "strncpy",  "strndup", "strnlen", "strrchr",
    "strstr",         "valloc",  "vsnprintf",    "vsprintf"};

// LLVM's intrinsics, the sanitizers' stand-ins for them, and all forms of new and delete.
constexpr std::string_view kMemoryPrefixes[] = {
    "llvm.mem", "__asan_mem", "__msan_mem", "__tsan_mem", "_Znw", "_Zna", "_Zdl", "_Zda"};

constexpr const char* kRestartingFunctions[] = {"__afl_persistent_loop", "__afl_manual_init",
                                                "__afl_coverage_on", "__afl_coverage_discard"};

// A breadth-first search over functions, in which constants and globals take no step.
class DepthSearch {
 public:
  explicit DepthSearch(const llvm::Module& module) {
    for (const llvm::GlobalValue& global : module.global_values()) {
      if (!global.hasLocalLinkage()) reach(global, 0);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the queue grows.
    for (size_t next = 0; next < queue_.size(); ++next) reach_from(*queue_[next]);
  }

  llvm::DenseMap<const llvm::Function*, uint32_t> depths() && { return std::move(depths_); }

 private:
  void reach_from(const llvm::Function& function) {
    const uint32_t depth = depths_[&function] + 1;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::Value* operand : instruction.operand_values()) reach(*operand, depth);
    }
  }

  void reach(const llvm::Value& start, uint32_t depth) {
    llvm::SmallVector<const llvm::Value*> pending = {&start};
    while (!pending.empty()) {
      const auto* constant = llvm::dyn_cast<llvm::Constant>(pending.pop_back_val());
      if (constant == nullptr || llvm::isa<llvm::ConstantData>(constant)) continue;
      if (!seen_.insert(constant).second) continue;
      if (const auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
        depths_[function] = depth;
        queue_.push_back(function);
      } else {
        llvm::append_range(pending, constant->operand_values());
      }
    }
  }

  llvm::DenseSet<const llvm::Constant*> seen_;
  std::vector<const llvm::Function*> queue_;
  llvm::DenseMap<const llvm::Function*, uint32_t> depths_;
};

}  // namespace

const llvm::Function* direct_callee(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return nullptr;
  return llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
}

bool handles_memory(const llvm::Function& function) {
  std::string_view name = llvm_compat::view(function.getName());
  // _FORTIFY_SOURCE turns memcpy into __memcpy_chk.
  if (name.starts_with("__") && name.ends_with("_chk")) name = name.substr(2, name.size() - 6);
  const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return llvm::any_of(kMemoryPrefixes, starts) || llvm::is_contained(kMemoryFunctions, name);
}

llvm::DenseSet<const llvm::Function*> functions_that_restart(const llvm::Module& module) {
  llvm::DenseSet<const llvm::Function*> found;
  llvm::SmallVector<const llvm::Function*> pending;
  for (const char* name : kRestartingFunctions) pending.push_back(module.getFunction(name));
  while (!pending.empty()) {
    const llvm::Function* function = pending.pop_back_val();
    if (function == nullptr || !found.insert(function).second) continue;
    for (const llvm::User* user : function->users()) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
        pending.push_back(call->getFunction());
      }
    }
  }
  return found;
}

llvm::DenseMap<const llvm::Function*, uint32_t> call_depths(const llvm::Module& module) {
  return DepthSearch(module).depths();
}

}  // namespace adarare::program_map
