// How pointers pass through the operations that do not touch memory.

#include <optional>

#include "llvm-passes/points-to/values.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"

namespace adarare::points_to {
namespace {

using llvm::Instruction;

// The value of an integer constant, or of one lane of a vector of them.
std::optional<int64_t> constant_lane(const llvm::Value* value, unsigned lane) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (constant != nullptr && constant->getType()->isVectorTy()) {
    constant = constant->getAggregateElement(lane);
  }
  const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
  if (integer == nullptr || integer->getBitWidth() > 64) return std::nullopt;
  return integer->getSExtValue();
}

bool is_small(int64_t number) { return -Offsets::kLargest < number && number < Offsets::kLargest; }

// A number that is known to divide the index.
int64_t factor_of(const llvm::Value* index) {
  const unsigned opcode = llvm::Operator::getOpcode(index);
  if (opcode != Instruction::Mul && opcode != Instruction::Shl) return 1;
  const auto by = constant_lane(llvm::cast<llvm::User>(index)->getOperand(1), 0);
  if (!by || *by <= 0 || !is_small(*by) || index->getType()->isVectorTy()) return 1;
  if (opcode == Instruction::Mul) return *by;
  return *by < 30 ? int64_t{1} << *by : 1;
}

struct Displacement {
  Offsets offsets;
  int64_t constant_part = 0;
};

// A variable index stays within its array, except where C programs are known to go past the end:
// in the last field of a struct, in an array of one element or none, and from row to row.
Displacement displacement_of(const llvm::GEPOperator& gep, unsigned lane,
                             const llvm::DataLayout& layout) {
  Offsets variable;
  uint64_t constant = 0;
  llvm::Type* indexed = nullptr;
  bool may_run_on = false;
  for (auto step = llvm::gep_type_begin(gep); step != llvm::gep_type_end(gep); ++step) {
    const std::optional<int64_t> index = constant_lane(step.getOperand(), lane);
    llvm::Type* element = step.getIndexedType();
    if (llvm::isa<llvm::ScalableVectorType>(element)) return {Offsets::anywhere()};
    if (llvm::StructType* structure = step.getStructTypeOrNull()) {
      const unsigned field = index.value_or(0);
      constant += layout.getStructLayout(structure)->getElementOffset(field);
      may_run_on = field + 1 == structure->getNumElements();
    } else {
      const int64_t size = layout.getTypeAllocSize(element);
      const auto* array = llvm::dyn_cast_or_null<llvm::ArrayType>(indexed);
      if (index) {
        constant += static_cast<uint64_t>(*index) * size;
      } else if (array != nullptr && array->getNumElements() > 1 && !may_run_on) {
        variable = variable + Offsets::range(0, (array->getNumElements() - 1) * size, size);
      } else {
        const int64_t stride = is_small(size) ? size * factor_of(step.getOperand()) : 1;
        variable = variable + Offsets::periodic(0, stride);
      }
      may_run_on = indexed != nullptr || index != 0;
    }
    indexed = element;
  }
  const auto part = static_cast<int64_t>(constant);
  return {Offsets::exact(part) + variable, part};
}

}  // namespace

Words Values::compute(const llvm::Operator& operation) {
  const size_t count = count_words(operation.getType());
  if (count == 0 || sanitizers_.computes_shadow(operation)) return {};
  switch (const unsigned opcode = operation.getOpcode()) {
    case Instruction::GetElementPtr:
      return compute_address(llvm::cast<llvm::GEPOperator>(operation));
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Freeze:
      return words(operation.getOperand(0));
    case Instruction::Select: {
      Words either = words(operation.getOperand(1));
      const Words other = words(operation.getOperand(2));
      for (size_t i = 0; i < count; ++i) either[i] = program_.join(either[i], other[i]);
      return either;
    }
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return compute_vector(operation);
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
      return compute_aggregate(operation);
    default:
      if (!Instruction::isBinaryOp(opcode) || !operation.getType()->isIntOrIntVectorTy()) return {};
      return compute_arithmetic(opcode, operation.getOperand(0), operation.getOperand(1));
  }
}

Words Values::compute_address(const llvm::GEPOperator& gep) {
  const Words bases = words(gep.getPointerOperand());
  Words addresses(count_words(gep.getType()));
  for (unsigned lane = 0; lane < addresses.size() && !bases.empty(); ++lane) {
    const auto [offsets, constant_part] = displacement_of(gep, lane, layout_);
    addresses[lane] = move(bases[lane % bases.size()], offsets, constant_part);
  }
  // `(char*)0 + address` is a cast.
  if (llvm::isa<llvm::ConstantPointerNull>(gep.getPointerOperand()) && gep.getNumIndices() == 1) {
    return words(gep.getOperand(1));
  }
  return addresses;
}

Words Values::compute_arithmetic(unsigned opcode, const llvm::Value* left,
                                 const llvm::Value* right) {
  Words results = words(left);
  const Words others = words(right);
  if (results.size() > 1 && !left->getType()->isVectorTy()) {
    Pointer any;  // A shift moves a wide integer's pointers from word to word.
    for (const Pointer word : llvm::concat<const Pointer>(results, others)) {
      any = program_.join(any, word);
    }
    return Words(results.size(), any.anywhere());
  }
  for (unsigned lane = 0; lane < results.size(); ++lane) {
    Pointer& result = results[lane];
    const std::optional<int64_t> constant = constant_lane(right, lane);
    const bool small = constant && is_small(*constant);
    if (small && (opcode == Instruction::Add || (opcode == Instruction::Or && is_frame(result)))) {
      result = move(result, Offsets::exact(*constant), *constant);
    } else if (small && opcode == Instruction::Sub) {
      result = move(result, Offsets::exact(-*constant), -*constant);
    } else if (opcode == Instruction::Sub) {
      const bool is_distance = llvm::Operator::getOpcode(right) == Instruction::PtrToInt;
      result = is_distance ? Pointer{} : result.anywhere();
    } else if (opcode == Instruction::URem || opcode == Instruction::SRem ||
               (opcode == Instruction::And && small && *constant >= 0)) {
      result = {};
    } else {
      result = program_.join(result, others[lane]).anywhere();
    }
  }
  return results;
}

Words Values::compute_vector(const llvm::Operator& operation) {
  Words lanes = words(operation.getOperand(0));
  const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&operation);
  const bool one_word_lanes = count_words(operation.getType()->getScalarType()) == 1;
  const std::optional<int64_t> index =
      constant_lane(operation.getOperand(operation.getNumOperands() - 1), 0);

  if (shuffle != nullptr && one_word_lanes) {
    lanes.append(words(operation.getOperand(1)));
    Words picked;
    for (const int lane : shuffle->getShuffleMask()) {
      picked.push_back(static_cast<size_t>(lane) < lanes.size() ? lanes[lane] : Pointer{});
    }
    return picked;
  }
  if (operation.getOpcode() != Instruction::ShuffleVector && one_word_lanes && index &&
      static_cast<size_t>(*index) < lanes.size()) {
    if (operation.getOpcode() == Instruction::ExtractElement) return {lanes[*index]};
    lanes[*index] = pointer(operation.getOperand(1));
    return lanes;
  }
  if (operation.getOpcode() != Instruction::ExtractElement) {
    lanes.append(words(operation.getOperand(1)));
  }
  Pointer any;
  for (const Pointer lane : lanes) any = program_.join(any, lane);
  return Words(count_words(operation.getType()), any);
}

Words Values::compute_aggregate(const llvm::Operator& operation) {
  Words whole = words(operation.getOperand(0));
  llvm::Type* type = operation.getOperand(0)->getType();
  if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&operation)) {
    const size_t position = offset_in(type, extract->getIndices()) / program_.word;
    whole.erase(whole.begin(), whole.begin() + std::min(position, whole.size()));
  } else if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&operation)) {
    size_t position = offset_in(type, insert->getIndices()) / program_.word;
    for (const Pointer word : words(insert->getInsertedValueOperand())) {
      if (position < whole.size()) whole[position++] = word;
    }
  }
  return whole;
}

}  // namespace adarare::points_to
