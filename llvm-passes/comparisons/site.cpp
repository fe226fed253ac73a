#include "llvm-passes/comparisons/site.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

namespace adarare::comparisons {
namespace {

using binary::ComparisonKind;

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

// Such integers are too wide for a record, so they are compared as their bytes.
std::optional<Site> wide_site(llvm::ICmpInst& comparison) {
  if (!comparison.isEquality()) return std::nullopt;
  Site site;
  site.instruction = &comparison;
  site.kind = ComparisonKind::kMemory;
  site.left = comparison.getOperand(0);
  site.right = comparison.getOperand(1);
  if (llvm::isa<llvm::Constant>(site.left)) std::swap(site.left, site.right);
  site.right_is_constant = llvm::isa<llvm::Constant>(site.right);
  return site;
}

// What a NaN does to the outcome is not recorded.
std::optional<Site> real_site(llvm::FCmpInst& comparison) {
  using Test = llvm::CmpInst;
  Site site;
  site.instruction = &comparison;
  site.left = comparison.getOperand(0);
  site.right = comparison.getOperand(1);
  const llvm::Type& type = *site.left->getType();
  if (!type.isFloatTy() && !type.isDoubleTy()) return std::nullopt;
  auto predicate = static_cast<Test::Predicate>(comparison.getPredicate() & Test::FCMP_ORD);
  if (llvm::isa<llvm::Constant>(site.left)) {
    std::swap(site.left, site.right);
    predicate = Test::getSwappedPredicate(predicate);
  }
  if (predicate == Test::FCMP_OLT || predicate == Test::FCMP_OGE) {
    site.kind = ComparisonKind::kLess;
  } else if (predicate == Test::FCMP_OLE || predicate == Test::FCMP_OGT) {
    site.kind = ComparisonKind::kLessOrEqual;
  } else if (predicate != Test::FCMP_OEQ && predicate != Test::FCMP_ONE) {
    return std::nullopt;
  }
  site.right_is_constant = llvm::isa<llvm::ConstantFP>(site.right);
  site.bits = type.getScalarSizeInBits();
  return site;
}

std::optional<Site> integer_site(llvm::ICmpInst& comparison) {
  if (comparison.getOperand(0)->getType()->isIntegerTy(kWideBits)) return wide_site(comparison);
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

}  // namespace

std::optional<Site> as_site(llvm::Instruction& instruction) {
  if (auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) return integer_site(*test);
  if (auto* test = llvm::dyn_cast<llvm::FCmpInst>(&instruction)) return real_site(*test);
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) return switch_site(*choice);
  if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) return call_site(*call);
  return std::nullopt;
}

}  // namespace adarare::comparisons
