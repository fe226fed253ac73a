#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "libadarare/binary/token_format.h"
#include "llvm-passes/tokens/tokens.h"

namespace adarare::tokens {
namespace {

// Libraries have their own (xmlStrEqual, g_str_has_prefix, std::string::compare), so this goes by
// parts of the name. A wrong guess only adds a token.
constexpr const char* kComparisonWords[] = {
    "cmp",        "compare",   "equal",  "strstr", "strcasestr", "memmem", "starts_with",
    "startswith", "ends_with", "prefix", "suffix", "4findepk"};  // std::string::find

bool compares_strings(const llvm::CallBase& call) {
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCasts());
  if (callee == nullptr || callee->isIntrinsic() || callee->getName().contains("__cmplog")) {
    return false;
  }
  const std::string name = callee->getName().lower();
  return llvm::any_of(kComparisonWords,
                      [&](const char* word) { return name.find(word) != std::string::npos; });
}

// Null unless the value is a global whose contents are known and fixed.
const llvm::Constant* fixed_contents(const llvm::Value* value) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value);
  const bool fixed = global != nullptr && global->isConstant() && global->hasInitializer();
  return fixed ? global->getInitializer() : nullptr;
}

// The bytes from where the pointer points to the end of its constant array.
llvm::StringRef bytes_at(const llvm::Value* pointer, const llvm::DataLayout& layout) {
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const llvm::Constant* contents =
      fixed_contents(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  // ASan wraps a global in a struct with its red zone.
  while (llvm::isa_and_nonnull<llvm::ConstantStruct>(contents)) {
    contents = contents->getAggregateElement(0U);
  }
  const auto* array = llvm::dyn_cast_or_null<llvm::ConstantDataArray>(contents);
  return array != nullptr ? array->getRawDataValues().substr(offset.getLimitedValue()) : "";
}

class StringCollector {
 public:
  StringCollector(const llvm::CallBase& call, Tokens& tokens)
      : layout_(call.getModule()->getDataLayout()), tokens_(tokens) {
    if (call.arg_size() < 3) return;
    const llvm::Value* last = call.getArgOperand(call.arg_size() - 1);
    if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(last)) {
      length_ = length->getLimitedValue();
    }
  }

  // Follows the pointer through conditionals, and into tables of keywords.
  void add_argument(const llvm::Value* argument) {
    llvm::SmallSetVector<const llvm::Value*, 8> sources;
    sources.insert(argument);
    for (size_t i = 0; i < sources.size(); ++i) {
      const llvm::Value* source = sources[i]->stripPointerCasts();
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(source)) {
        sources.insert(phi->op_begin(), phi->op_end());
      } else if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(source)) {
        sources.insert(select->op_begin() + 1, select->op_end());
      } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(source)) {
        add_tables_under(load->getPointerOperand());
      } else if (const llvm::StringRef bytes = bytes_at(source, layout_); !bytes.empty()) {
        add_bytes(bytes);
      } else {
        add_tables_under(source);
      }
    }
  }

 private:
  void add_tables_under(const llvm::Value* pointer) {
    llvm::SmallVector<const llvm::Value*, 4> objects;
    llvm::getUnderlyingObjects(pointer, objects);
    for (const llvm::Value* object : objects) {
      if (const llvm::Constant* table = fixed_contents(object)) add_table(*table);
    }
  }

  void add_table(const llvm::Constant& table) {
    if (const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(&table)) {
      if (text->isString()) add_bytes(text->getRawDataValues());
    } else if (llvm::isa<llvm::ConstantAggregate>(table)) {
      for (const llvm::Value* entry : table.operand_values()) {
        add_table(*llvm::cast<llvm::Constant>(entry));
      }
    } else if (table.getType()->isPointerTy()) {
      add_bytes(bytes_at(&table, layout_));
    }
  }

  // With a length that the array can satisfy, zero bytes are part of the token.
  void add_bytes(llvm::StringRef bytes) {
    const bool counted = length_ > 0 && length_ <= bytes.size();
    const llvm::StringRef token = counted ? bytes.take_front(length_) : bytes.split('\0').first;
    if (!token.empty()) tokens_.insert(token.take_front(binary::kLongestToken).str());
  }

  const llvm::DataLayout& layout_;
  Tokens& tokens_;
  uint64_t length_ = 0;  // 0 if the call has no constant length
};

}  // namespace

void collect_strings(const llvm::Instruction& instruction, Tokens& tokens) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || !compares_strings(*call)) return;
  StringCollector collector(*call, tokens);
  for (const llvm::Value* argument : call->args()) {
    if (argument->getType()->isPointerTy()) collector.add_argument(argument);
  }
}

}  // namespace adarare::tokens
