#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/llvm_compat.h"
#include "llvm-passes/tokens/tokens.h"

namespace adarare::comparisons {
namespace {

// Chance finds the right value of a flag or a field with fewer.
constexpr int kLeastFreeBits = 4;
constexpr uint64_t kLargestEasyBound = 256;

llvm::Value* before_cast(llvm::Value* value) {
  return llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst, llvm::FreezeInst>(value)
             ? llvm::cast<llvm::Instruction>(value)->getOperand(0)
             : value;
}

bool is_tool_symbol(const llvm::Value& value) {
  return llvm::isa<llvm::GlobalValue>(value) &&
         points_to::is_instrumentation(llvm_compat::view(value.getName()));
}

bool is_shadow_address(const llvm::Value& pointer, const points_to::Sanitizers& sanitizers) {
  if (llvm::Operator::getOpcode(&pointer) != llvm::Instruction::IntToPtr) return false;
  const auto* sum = llvm::dyn_cast<llvm::Operator>(llvm::cast<llvm::User>(pointer).getOperand(0));
  return sum != nullptr && llvm::any_of(sum->operand_values(), [&](const llvm::Value* term) {
           const auto* operation = llvm::dyn_cast<llvm::Operator>(term);
           return operation != nullptr && sanitizers.computes_shadow(*operation);
         });
}

// UBSan labels its checks, and optimisation may keep the label only on the branch. ASan and MSan
// label none.
bool is_sanitizer_branch(const llvm::User* user) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(user);
  if (branch == nullptr) return false;
  const auto reports = [](const llvm::BasicBlock* block) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&llvm_compat::first_real_instruction(*block));
    if (call == nullptr) return false;
    const std::string_view name = llvm_compat::view(call->getCalledOperand()->getName());
    return name.starts_with("__asan_report") || name.starts_with("__msan_warning");
  };
  return branch->hasMetadata("nosanitize") || llvm::any_of(branch->successors(), reports);
}

// The result of strcmp says nothing that the call's own record does not.
bool is_result_of_site(llvm::Value& value) {
  auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
  const std::optional<Site> site = call != nullptr ? call_site(*call) : std::nullopt;
  return site && !site->parses_number() && site->callees.empty();
}

bool is_address_arithmetic(const llvm::Value* value) {
  constexpr int kMostSteps = 4;
  for (int step = 0; step < kMostSteps && llvm::isa<llvm::BinaryOperator>(value); ++step) {
    const auto* operation = llvm::cast<llvm::BinaryOperator>(value);
    const llvm::Value* other = operation->getOperand(1);
    if (!llvm::isa<llvm::Constant, llvm::PtrToIntOperator>(other)) return false;
    value = operation->getOperand(0);
  }
  return llvm::isa<llvm::PtrToIntOperator>(value);
}

bool may_hold_input(llvm::Value* value, const llvm::DataLayout& layout) {
  if (llvm::isa<llvm::Constant>(value) || is_address_arithmetic(before_cast(value))) return false;
  const llvm::KnownBits known = llvm::computeKnownBits(value, layout);
  return std::popcount((~(known.Zero | known.One)).getZExtValue()) >= kLeastFreeBits;
}

bool is_ordering(const Site& site) {
  return site.kind == binary::ComparisonKind::kLess ||
         site.kind == binary::ComparisonKind::kLessOrEqual;
}

// A minimum, a maximum or a clamp. These fill inner loops, and guard no code.
bool only_picks_values(const llvm::Instruction& test) {
  return llvm::all_of(test.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::SelectInst>(user) && !user->getType()->isIntegerTy(1);
  });
}

// The PHIs among the terms of a sum. An unrolled loop adds its step several times over.
llvm::SmallVector<const llvm::PHINode*, 2> phis_in_sum(const llvm::Value* sum) {
  constexpr size_t kMostTerms = 32;
  llvm::SmallVector<const llvm::Value*, kMostTerms> terms{sum};
  llvm::SmallVector<const llvm::PHINode*, 2> phis;
  for (size_t i = 0; i < std::min(terms.size(), kMostTerms); ++i) {
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(terms[i])) phis.push_back(phi);
    if (const auto* addition = llvm::dyn_cast<llvm::AddOperator>(terms[i])) {
      llvm::append_range(terms, addition->operand_values());
    } else if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(terms[i])) {
      // This is how UBSan adds.
      const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(part->getAggregateOperand());
      if (checked != nullptr && checked->getBinaryOp() == llvm::Instruction::Add) {
        terms.append({checked->getLHS(), checked->getRHS()});
      }
    }
  }
  return phis;
}

// A position that a loop advances by any step. `position + length` is not one, unless the loop
// goes on from there.
bool is_running_total(const llvm::Value* value) {
  return llvm::any_of(phis_in_sum(value), [&](const llvm::PHINode* phi) {
    return llvm::any_of(phi->incoming_values(), [&](const llvm::Value* next) {
      return (value == phi || value == next) && llvm::is_contained(phis_in_sum(next), phi);
    });
  });
}

// Havoc writes 0 and small numbers at every width, and so gets to both sides of these. But LLVM
// may write `x == y` as `x - y == 0`, and a range as `x - low < size`.
bool has_easy_constant(const Site& site) {
  const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(site.right);
  if (constant == nullptr) return false;
  const llvm::Value* left = before_cast(site.left);
  const auto* sum = llvm::dyn_cast<llvm::AddOperator>(left);
  if (is_ordering(site)) {
    const bool is_range = sum != nullptr && llvm::isa<llvm::ConstantInt>(sum->getOperand(1));
    return !is_range && constant->getValue().abs().ule(kLargestEasyBound);
  }
  return constant->isZero() && sum == nullptr && !llvm::isa<llvm::SubOperator>(left) &&
         llvm::Operator::getOpcode(left) != llvm::Instruction::Xor;
}

// Numeric code is full of tests of a sign, and of bounds between two variables. Any change to the
// input goes both ways there.
bool is_telling_real(const Site& site) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(site.right);
  if (constant == nullptr) return !is_ordering(site) && site.left != site.right;
  return constant->getValueAPF().isFiniteNonZero();
}

}  // namespace

bool comes_from_tool(const llvm::Value& value, const points_to::Sanitizers& sanitizers) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&value)) {
    return is_tool_symbol(*call->getCalledOperand()->stripPointerCasts());
  }
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (load == nullptr) return false;
  const llvm::Value& object = *llvm::getUnderlyingObject(load->getPointerOperand());
  return is_tool_symbol(object) || is_shadow_address(object, sanitizers);
}

bool is_worth_recording(const Site& site, const points_to::Sanitizers& sanitizers) {
  const llvm::Instruction& instruction = *site.instruction;
  if (instruction.hasMetadata("nosanitize")) return false;
  if (llvm::isa<llvm::CallBase>(instruction)) return true;
  if (site.right != nullptr && llvm::all_of(instruction.users(), is_sanitizer_branch)) return false;
  if (has_easy_constant(site) || (is_ordering(site) && only_picks_values(instruction)))
    return false;
  if (site.is_real()) return is_telling_real(site);
  if (binary::compares_bytes(site.kind)) return true;

  bool sees_input = false;
  for (llvm::Value* operand : {site.left, site.right}) {
    if (operand == nullptr) continue;
    llvm::Value* source = before_cast(operand);
    if (tokens::is_counter(source) || comes_from_tool(*source, sanitizers) ||
        is_result_of_site(*source)) {
      return false;
    }
    if (is_ordering(site) && is_running_total(source)) return false;
    sees_input = sees_input || may_hold_input(operand, instruction.getModule()->getDataLayout());
  }
  return sees_input;
}

}  // namespace adarare::comparisons
