#include "llvm-passes/points-to/sanitizers.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace adarare::points_to {
namespace {

constexpr unsigned kShadowScale = 3;
constexpr unsigned kGlobalDescriptorFields = 8;

// Looks through casts and the addition of constants, which it adds to `offset`.
const llvm::Value* strip_displacement(const llvm::Value* value, const llvm::DataLayout& layout,
                                      int64_t& offset) {
  constexpr int kMostSteps = 16;  // Unreachable code may define a value by itself.
  for (int step = 0; step < kMostSteps; ++step) {
    const auto* operation = llvm::dyn_cast<llvm::Operator>(value);
    if (operation == nullptr) break;
    const unsigned opcode = operation->getOpcode();
    if (const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(operation)) {
      llvm::APInt distance(layout.getIndexTypeSizeInBits(gep->getType()), 0);
      if (!gep->accumulateConstantOffset(layout, distance)) break;
      offset += distance.getSExtValue();
    } else if (opcode == llvm::Instruction::Add || opcode == llvm::Instruction::Or) {
      const auto* distance = llvm::dyn_cast<llvm::ConstantInt>(operation->getOperand(1));
      if (distance == nullptr || distance->getBitWidth() > 64) break;
      offset += distance->getSExtValue();
    } else if (!llvm::Instruction::isCast(opcode)) {
      break;
    }
    value = operation->getOperand(0);
  }
  return value;
}

const llvm::GlobalObject* global_at(const llvm::Constant* address, const llvm::DataLayout& layout) {
  int64_t offset = 0;
  const auto* global =
      llvm::dyn_cast<llvm::GlobalValue>(strip_displacement(address, layout, offset));
  return global == nullptr ? nullptr : global->getAliaseeObject();
}

// The text is a count, and then each variable's offset, size, length of name and name.
std::vector<AsanFrame::Variable> parse_frame_description(llvm::StringRef text) {
  const auto number = [&](uint32_t& value) {
    return !text.consumeInteger(10, value) && text.consume_front(" ");
  };
  uint32_t count = 0;
  if (!number(count)) return {};
  std::vector<AsanFrame::Variable> variables;
  while (variables.size() < count) {
    uint32_t offset = 0;
    uint32_t size = 0;
    uint32_t length = 0;
    if (!number(offset) || !number(size) || !number(length)) return {};
    variables.push_back({offset, size, text.take_front(length).rsplit(':').first});
    text = text.substr(size_t{length} + 1);
  }
  return variables;
}

}  // namespace

bool is_instrumentation(std::string_view symbol) {
  constexpr std::string_view kPrefixes[] = {
      "__afl_",  "__asan_", "___asan_",        "__cmplog_",    "__hwasan_", "__lsan_",
      "__msan_", "__tsan_", "__ubsan_",        "__sanitizer_", "__sancov_", "__odr_asan_",
      "asan.",   "sancov.", "__llvm_profile_", "__prof"};
  return llvm::any_of(kPrefixes, [&](auto prefix) { return symbol.starts_with(prefix); });
}

Sanitizers::Sanitizers(const llvm::Module& module)
    : layout_(module.getDataLayout()), has_asan_(module.getFunction("__asan_init") != nullptr) {
  if (!has_asan_) return;
  for (const llvm::GlobalVariable& global : module.globals()) {
    if (!global.hasInitializer() || !global.hasLocalLinkage()) continue;
    if (const auto* list = llvm::dyn_cast<llvm::ConstantArray>(global.getInitializer())) {
      for (const llvm::Use& item : list->operands()) {
        read_global_descriptor(*llvm::cast<llvm::Constant>(item));
      }
    } else {
      read_global_descriptor(*global.getInitializer());
    }
  }
}

// ASan registers each global as {address, size, size with padding, ...}.
void Sanitizers::read_global_descriptor(const llvm::Constant& descriptor) {
  const auto* fields = llvm::dyn_cast<llvm::ConstantStruct>(&descriptor);
  if (fields == nullptr || fields->getNumOperands() != kGlobalDescriptorFields) return;
  const llvm::GlobalObject* global = global_at(fields->getOperand(0), layout_);
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(fields->getOperand(1));
  const auto* padded = llvm::dyn_cast<llvm::ConstantInt>(fields->getOperand(2));
  if (global == nullptr || size == nullptr || padded == nullptr) return;
  if (!fields->getOperand(0)->getType()->isIntegerTy() || !global->getValueType()->isSized())
    return;
  if (padded->equalsInt(layout_.getTypeAllocSize(global->getValueType()))) {
    sizes_[global] = size->getLimitedValue();
  }
}

int64_t Sanitizers::size_without_padding(const llvm::GlobalVariable& global) const {
  if (is_padded(global)) return sizes_.lookup(&global);
  return layout_.getTypeAllocSize(global.getValueType());
}

// A padded global is a struct of the original and its red zone.
const llvm::Constant* Sanitizers::initialiser_without_padding(
    const llvm::GlobalVariable& global) const {
  if (!global.hasInitializer()) return nullptr;
  const llvm::Constant* whole = global.getInitializer();
  const bool has_parts = is_padded(global) && whole->getType()->isStructTy();
  return has_parts ? whole->getAggregateElement(0U) : whole;
}

// A function stores the address of the description in the second word of the frame.
std::vector<AsanFrame> Sanitizers::frames(const llvm::Function& function) const {
  std::vector<AsanFrame> frames;
  if (!has_asan_) return frames;
  const int64_t word = layout_.getPointerSize();
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr) continue;
    const auto* stored = llvm::dyn_cast<llvm::Constant>(store->getValueOperand());
    if (stored == nullptr || !stored->getType()->isIntOrIntVectorTy(8 * word)) continue;
    int64_t offset = 0;
    const llvm::Value* base = strip_displacement(store->getPointerOperand(), layout_, offset);
    if (offset == 0 || offset == word) {
      if (stored->getType()->isVectorTy()) stored = stored->getAggregateElement(offset == 0);
      const llvm::GlobalObject* global = stored != nullptr ? global_at(stored, layout_) : nullptr;
      llvm::StringRef description;
      if (global == nullptr || !is_instrumentation(global->getName())) continue;
      if (!llvm::getConstantStringInfo(global, description)) continue;
      AsanFrame frame{base, parse_frame_description(description)};
      if (!frame.variables.empty()) frames.push_back(std::move(frame));
    }
  }
  return frames;
}

bool Sanitizers::computes_shadow(const llvm::Operator& operation) const {
  if (!has_asan_ || operation.getOpcode() != llvm::Instruction::LShr) return false;
  const auto* shift = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  if (shift == nullptr || !shift->equalsInt(kShadowScale)) return false;
  // A program that compresses its pointers in this way shifts them back.
  return llvm::none_of(operation.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::StoreInst, llvm::ReturnInst, llvm::CallBase>(user) ||
           llvm::Operator::getOpcode(user) == llvm::Instruction::Shl;
  });
}

}  // namespace adarare::points_to
