#include "llvm-passes/comparisons/site.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "llvm-passes/llvm_compat.h"

namespace adarare::comparisons {
namespace {

using binary::ComparisonKind;

struct LibraryComparison {
  std::string_view name;
  ComparisonKind kind;
  std::string_view parameters;  // p for a pointer, n for a length
};

constexpr LibraryComparison kLibraryComparisons[] = {
    {"memcmp", ComparisonKind::kMemory, "ppn"},      {"bcmp", ComparisonKind::kMemory, "ppn"},
    {"memmem", ComparisonKind::kMemory, "pnpn"},     {"strcmp", ComparisonKind::kString, "pp"},
    {"strncmp", ComparisonKind::kString, "ppn"},     {"strcasecmp", ComparisonKind::kString, "pp"},
    {"strncasecmp", ComparisonKind::kString, "ppn"}, {"strstr", ComparisonKind::kString, "pp"},
    {"strcasestr", ComparisonKind::kString, "pp"}};

// Drops high bits that are zeros in all operands, or copies of the sign in all. Either keeps
// equality and both orders, but under zeros signed order is unsigned order.
void narrow(Site& site, llvm::ArrayRef<const llvm::Value*> operands) {
  const llvm::DataLayout& layout = site.instruction->getModule()->getDataLayout();
  unsigned below_zeros = 8;
  unsigned below_signs = 8;
  for (const llvm::Value* value : operands) {
    below_zeros = std::max(below_zeros, llvm::computeKnownBits(value, layout).countMaxActiveBits());
    below_signs = std::max(below_signs, llvm::ComputeMaxSignificantBits(value, layout));
  }
  const unsigned whole = site.left->getType()->getIntegerBitWidth();
  site.bits = std::min({whole, std::bit_ceil(below_zeros), std::bit_ceil(below_signs)});
  if (site.bits < whole && below_zeros <= site.bits) site.is_signed = false;
}

bool is_recordable_integer(const llvm::Value& value) {
  const auto* type = llvm::dyn_cast<llvm::IntegerType>(value.getType());
  return type != nullptr && type->getBitWidth() >= 8 && type->getBitWidth() <= 64;
}

std::optional<Site> integer_site(llvm::ICmpInst& comparison) {
  Site site;
  site.instruction = &comparison;
  site.left = comparison.getOperand(0);
  site.right = comparison.getOperand(1);
  if (!is_recordable_integer(*site.left)) return std::nullopt;

  llvm::CmpInst::Predicate predicate = comparison.getPredicate();
  if (llvm::isa<llvm::ConstantInt>(site.left)) {
    std::swap(site.left, site.right);
    predicate = comparison.getSwappedPredicate();
  }
  if (!comparison.isEquality()) {
    const bool strict = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate);
    site.kind = strict ? ComparisonKind::kLess : ComparisonKind::kLessOrEqual;
  }
  site.is_signed = comparison.isSigned();
  site.right_is_constant = llvm::isa<llvm::ConstantInt>(site.right);
  narrow(site, {site.left, site.right});
  return site;
}

std::optional<Site> switch_site(llvm::SwitchInst& choice) {
  Site site;
  site.instruction = &choice;
  site.kind = ComparisonKind::kSwitch;
  site.left = choice.getCondition();
  site.right_is_constant = true;
  if (!is_recordable_integer(*site.left) || choice.getNumCases() == 0) return std::nullopt;

  llvm::SmallVector<const llvm::Value*, 16> operands{site.left};
  for (const auto& branch : choice.cases()) operands.push_back(branch.getCaseValue());
  narrow(site, operands);
  return site;
}

bool points_at_constant(const llvm::Value& pointer) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer.stripInBoundsConstantOffsets());
  return global != nullptr && global->isConstant();
}

std::optional<Site> call_site(llvm::CallBase& call) {
  // A function that the program defines may mean anything by its arguments, and has its own sites.
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCasts());
  if (callee == nullptr || !callee->isDeclarationForLinker()) return std::nullopt;
  const auto* known = llvm::find_if(kLibraryComparisons, [&](const LibraryComparison& function) {
    return function.name == llvm_compat::view(callee->getName());
  });
  if (known == std::end(kLibraryComparisons) || call.arg_size() != known->parameters.size()) {
    return std::nullopt;
  }

  Site site;
  site.instruction = &call;
  site.kind = known->kind;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    llvm::Value* argument = call.getArgOperand(i);
    if (known->parameters[i] == 'n' && argument->getType()->isIntegerTy()) {
      site.lengths.push_back(argument);
    } else if (known->parameters[i] == 'p' && argument->getType()->isPointerTy()) {
      (site.left == nullptr ? site.left : site.right) = argument;
    } else {
      return std::nullopt;
    }
  }
  if (points_at_constant(*site.left)) std::swap(site.left, site.right);
  site.right_is_constant = points_at_constant(*site.right);
  return site;
}

}  // namespace

std::optional<Site> as_site(llvm::Instruction& instruction) {
  if (auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) return integer_site(*test);
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) return switch_site(*choice);
  if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) return call_site(*call);
  return std::nullopt;
}

}  // namespace adarare::comparisons
