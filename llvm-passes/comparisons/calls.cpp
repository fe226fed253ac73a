// The library calls that are sites.
#include <llvm/IR/Instructions.h>

#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/llvm_compat.h"

namespace adarare::comparisons {
namespace {

// A letter for each parameter: p for a pointer to bytes, s for a std::string, n for a length, o
// for a position in the first string, and - for one that does not matter. With one operand, the
// function parses a number.
struct LibraryFunction {
  std::string_view name;
  std::string_view parameters;
  binary::ComparisonKind kind = binary::ComparisonKind::kString;
};

#define ADARARE_STRING "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

// Of std::string, these are the members that are compiled into libstdc++.so. The others end in
// memcmp. glibc has a second name for those of its parsers that C23 changed.
constexpr LibraryFunction kLibraryFunctions[] = {
    {"memcmp", "ppn", binary::ComparisonKind::kMemory},
    {"bcmp", "ppn", binary::ComparisonKind::kMemory},
    {"memmem", "pnpn", binary::ComparisonKind::kMemory},
    {"strcmp", "pp"},
    {"strncmp", "ppn"},
    {"strcasecmp", "pp"},
    {"strncasecmp", "ppn"},
    {"strstr", "pp"},
    {"strcasestr", "pp"},
    {ADARARE_STRING "7compareEPKc", "sp"},
    {ADARARE_STRING "7compareERKS4_", "ss"},
    {ADARARE_STRING "7compareEmmPKc", "sonp"},
    {ADARARE_STRING "7compareEmmRKS4_", "sons"},
    {ADARARE_STRING "4findEPKcm", "spo"},
    {ADARARE_STRING "4findEPKcmm", "spon"},
    {ADARARE_STRING "5rfindEPKcm", "sp-"},
    {ADARARE_STRING "5rfindEPKcmm", "sp-n"},
    {"_ZNKSs7compareEPKc", "sp"},
    {"_ZNKSs7compareERKSs", "ss"},
    {"atoi", "p"},
    {"atol", "p"},
    {"atoll", "p"},
    {"atof", "p"},
    {"strtof", "p-"},
    {"strtod", "p-"},
    {"strtol", "p--"},
    {"strtoul", "p--"},
    {"strtoll", "p--"},
    {"strtoull", "p--"},
    {"__isoc23_strtol", "p--"},
    {"__isoc23_strtoul", "p--"},
    {"__isoc23_strtoll", "p--"},
    {"__isoc23_strtoull", "p--"}};

#undef ADARARE_STRING

bool points_at_constant(const llvm::Value& pointer) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer.stripInBoundsConstantOffsets());
  return global != nullptr && global->isConstant();
}

// Nothing if the arguments do not fit.
std::optional<Site> site_of_call(llvm::CallBase& call, const LibraryFunction& function) {
  if (call.arg_size() != function.parameters.size()) return std::nullopt;
  Site site;
  site.instruction = &call;
  site.kind = function.kind;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    llvm::Value* argument = call.getArgOperand(i);
    const char role = function.parameters[i];
    if (role == 'n' && argument->getType()->isIntegerTy()) {
      site.lengths.push_back(argument);
    } else if (role == 'o' && argument->getType()->isIntegerTy(64)) {
      site.position = argument;
    } else if ((role == 'p' || role == 's') && argument->getType()->isPointerTy()) {
      (site.left == nullptr ? site.left_is_object : site.right_is_object) = role == 's';
      (site.left == nullptr ? site.left : site.right) = argument;
    } else if (role != '-') {
      return std::nullopt;
    }
  }
  if (site.right != nullptr && !site.left_is_object && points_at_constant(*site.left)) {
    std::swap(site.left, site.right);
  }
  site.right_is_constant = site.right == nullptr || points_at_constant(*site.right);
  return site;
}

// Only a function whose address the program takes can be meant, so most programs pay nothing. If
// it may be one for memory or one for strings, it is safe to record strings.
std::optional<Site> indirect_site(llvm::CallBase& call) {
  std::optional<Site> site;
  for (const LibraryFunction& function : kLibraryFunctions) {
    if (!function.parameters.starts_with("pp")) continue;
    llvm::Function* callee = call.getModule()->getFunction(function.name);
    if (callee == nullptr || callee->getFunctionType() != call.getFunctionType() ||
        !callee->isDeclarationForLinker() || !callee->hasAddressTaken()) {
      continue;
    }
    if (!site) site = site_of_call(call, function);
    if (!site) continue;
    site->kind = std::max(site->kind, function.kind);
    site->callees.push_back(callee);
  }
  return site;
}

}  // namespace

std::optional<Site> call_site(llvm::CallBase& call) {
  if (call.isIndirectCall()) return indirect_site(call);
  // A function that the program defines may mean anything by its arguments, and has its own sites.
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCasts());
  if (callee == nullptr || !callee->isDeclarationForLinker()) return std::nullopt;
  const auto* known = llvm::find_if(kLibraryFunctions, [&](const LibraryFunction& function) {
    return function.name == llvm_compat::view(callee->getName());
  });
  return known == std::end(kLibraryFunctions) ? std::nullopt : site_of_call(call, *known);
}

}  // namespace adarare::comparisons
