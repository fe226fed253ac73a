#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>

#include <algorithm>

#include "llvm-passes/tokens/tokens.h"

namespace adarare::tokens {
namespace {

// Smaller bounds in `<` and `>` are mostly sizes, which havoc's arithmetic reaches unaided.
constexpr unsigned kLeastBoundBits = 17;

bool may_come_from_input(const llvm::Value* value) {
  return !is_counter(value) && !llvm::isa<llvm::PtrToIntOperator>(value);
}

void add_integer(const llvm::Instruction& user, const llvm::Value* compared,
                 const llvm::APInt& constant, Tokens& tokens) {
  // Havoc has these already.
  if (constant.getBitWidth() > 64 || constant.ule(1) || constant.isAllOnes()) return;

  // A character is one byte even when it is compared as an int. Anything larger is as wide as the
  // bits of the other side that can be set: two bytes for `p[0] << 8 | p[1]`.
  unsigned bits = constant.getActiveBits();
  if (bits > 8) {
    const llvm::DataLayout& layout = user.getModule()->getDataLayout();
    const auto* widened = llvm::dyn_cast<llvm::SExtInst>(compared);
    bits = widened != nullptr
               ? widened->getSrcTy()->getIntegerBitWidth()
               : std::max(bits, llvm::computeKnownBits(compared, layout).countMaxActiveBits());
  }
  std::string bytes;
  for (unsigned shift = 0; shift < bits; shift += 8) {
    bytes += static_cast<char>(constant.getZExtValue() >> shift);
  }
  // The input's byte order is unknown.
  tokens.emplace(bytes.rbegin(), bytes.rend());
  tokens.insert(std::move(bytes));
}

}  // namespace

bool is_counter(const llvm::Value* value) {
  if (const auto* step = llvm::dyn_cast<llvm::AddOperator>(value)) value = step->getOperand(0);
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
  return phi != nullptr && llvm::any_of(phi->incoming_values(), [&](const llvm::Value* incoming) {
           const auto* step = llvm::dyn_cast<llvm::AddOperator>(incoming);
           return step != nullptr && step->getOperand(0) == phi &&
                  llvm::isa<llvm::ConstantInt>(step->getOperand(1));
         });
}

void collect_integers(const llvm::Instruction& instruction, Tokens& tokens) {
  if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
    if (!may_come_from_input(choice->getCondition())) return;
    for (const auto& branch : choice->cases()) {
      add_integer(instruction, choice->getCondition(), branch.getCaseValue()->getValue(), tokens);
    }
  } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
    for (const unsigned side : {0, 1}) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(comparison->getOperand(side));
      const llvm::Value* other = comparison->getOperand(1 - side);
      if (constant == nullptr || !other->getType()->isIntegerTy() || !may_come_from_input(other)) {
        continue;
      }
      if (comparison->isEquality() ||
          constant->getValue().abs().getActiveBits() >= kLeastBoundBits) {
        add_integer(instruction, other, constant->getValue(), tokens);
      }
    }
  }
}

}  // namespace adarare::tokens
