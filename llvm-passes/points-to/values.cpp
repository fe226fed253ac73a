// Constants, globals and ASan frames. operations.cpp has the rest of Values.

#include "llvm-passes/points-to/values.h"

#include "llvm/IR/Constants.h"

namespace adarare::points_to {

size_t Values::count_words(llvm::Type* type) const {
  if (!type->isSized() || llvm::isa<llvm::ScalableVectorType>(type)) return 0;
  if (layout_.getTypeStoreSize(type->getScalarType()) < uint64_t(program_.word)) return 0;
  return layout_.getTypeStoreSize(type) / program_.word;
}

Words Values::words(const llvm::Value* value) {
  if (const auto known = words_.find(value); known != words_.end()) return known->second;
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (constant == nullptr || llvm::isa<llvm::ConstantData>(constant)) {
    return Words(count_words(value->getType()));
  }
  define(value, evaluate(*constant));
  return words_[value];
}

Pointer Values::pointer(const llvm::Value* value) {
  const Words all = words(value);
  return all.empty() ? Pointer{} : all.front();
}

void Values::define(const llvm::Value* value, Words words) {
  words.resize(count_words(value->getType()));
  if (!words.empty()) words_[value] = std::move(words);
}

void Values::define_procedure(const llvm::Function& function, ProcedureId procedure) {
  procedures_[&function] = procedure;
}

void Values::define_frame(const AsanFrame& frame, ProcedureId procedure) {
  if (is_defined(frame.base)) return;
  const Pointer base = program_.add_node();
  define(frame.base, {base});
  Frame& known = frames_[base.node];
  known.variables = frame.variables;
  for (const auto& [offset, size, name] : frame.variables) {
    known.addresses.push_back(program_.add_object(
        {Object::Kind::kStack, size, procedure, {frame.base, name, offset, size}}));
    program_.assign(base.node, known.addresses.back().anywhere());
  }
}

// In a frame, the constant part of a displacement picks the variable. The optimiser may have folded
// `- 1` into it, so it can lie in the red zone before the variable as well as in the one after.
Pointer Values::move(Pointer pointer, const Offsets& by, int64_t constant_part) {
  if (!pointer) return {};
  if (!is_frame(pointer) || constant_part <= 0) return pointer + by;
  const auto& [variables, addresses] = frames_[pointer.node];
  constexpr int64_t kHeaderWords = 3;
  if (by.is_exact() && constant_part < kHeaderWords * program_.word) return {};
  size_t i = 0;
  while (i + 1 < variables.size() && constant_part - variables[i].offset - variables[i].size >
                                         variables[i + 1].offset - constant_part) {
    ++i;
  }
  return addresses[i] + (by - Offsets::exact(variables[i].offset));
}

Pointer Values::library_memory(std::string_view name) {
  Pointer& memory = library_memory_[name];
  if (!memory) {
    memory = program_.add_object({.kind = Object::Kind::kUnstructured, .origin = {.name = name}});
    program_.store(memory, memory, {}, Access::Kind::kPossibleStore);
  }
  return memory;
}

Words Values::evaluate(const llvm::Constant& constant) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
    return {add_global(*global)};
  }
  if (const auto* operation = llvm::dyn_cast<llvm::Operator>(&constant)) return compute(*operation);
  if (llvm::isa<llvm::DSOLocalEquivalent, llvm::NoCFIValue>(constant)) {
    return words(constant.getOperand(0));
  }
  Words all(count_words(constant.getType()));
  if (all.empty() || !llvm::isa<llvm::ConstantAggregate>(constant)) return all;
  for (unsigned i = 0; i < constant.getNumOperands(); ++i) {
    size_t position = offset_in(constant.getType(), i) / program_.word;
    for (const Pointer word : words(constant.getOperand(i))) {
      if (position < all.size()) all[position++] = word;
    }
  }
  return all;
}

Pointer Values::add_global(const llvm::GlobalValue& global) {
  if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(&global)) {
    return pointer(alias->getAliasee());
  }
  if (const auto* ifunc = llvm::dyn_cast<llvm::GlobalIFunc>(&global)) {
    const llvm::Function* resolver = ifunc->getResolverFunction();
    if (resolver == nullptr) return program_.escaped;
    const Nodes& results = program_.procedures[procedure(*resolver)].results;
    return results.empty() ? program_.escaped : Pointer{results.front()};
  }
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
    return program_.add_object({Object::Kind::kFunction, 0, procedure(*function), {function}});
  }
  const auto& variable = llvm::cast<llvm::GlobalVariable>(global);
  uninitialised_.push_back(&variable);
  if (variable.isDeclaration()) {
    return program_.add_object({.kind = Object::Kind::kUnstructured, .origin = {&variable}});
  }
  const bool is_constant = variable.isConstant();
  if (is_constant && !variable.getInitializer()->needsDynamicRelocation()) {
    return add_text(variable);
  }
  return program_.add_object({.kind = is_constant ? Object::Kind::kConstant : Object::Kind::kGlobal,
                              .size = sanitizers_.size_without_padding(variable),
                              .origin = {&variable}});
}

// The optimiser merges equal constants unless ASan has padded them, so here they are always one.
Pointer Values::add_text(const llvm::GlobalVariable& variable) {
  Pointer& text = texts_[sanitizers_.initialiser_without_padding(variable)];
  if (!text) {
    text = program_.add_object({.kind = Object::Kind::kConstant, .size = 0, .origin = {&variable}});
  }
  return text;
}

void Values::initialise_globals() {
  // An initialiser may add to the list.
  while (!uninitialised_.empty()) {
    const llvm::GlobalVariable& global = *uninitialised_.back();
    uninitialised_.pop_back();
    const std::string_view name = global.getName();
    if (global.hasInitializer()) {
      initialise(pointer(&global), *global.getInitializer());
    } else if (name == "stdin" || name == "stdout" || name == "stderr" ||
               is_instrumentation(name)) {
      program_.store(pointer(&global), library_memory(name), {}, Access::Kind::kPossibleStore);
    } else {
      program_.escape(pointer(&global));
    }
  }
}

void Values::initialise(Pointer address, const llvm::Constant& content) {
  if (llvm::isa<llvm::ConstantData>(content)) return;
  if (!llvm::isa<llvm::ConstantAggregate>(content)) {
    program_.store(address, pointer(&content), {}, Access::Kind::kInitialiser);
    return;
  }
  for (unsigned i = 0; i < content.getNumOperands(); ++i) {
    initialise(address + Offsets::exact(offset_in(content.getType(), i)),
               *content.getAggregateElement(i));
  }
}

int64_t Values::offset_in(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices) const {
  int64_t offset = 0;
  for (const unsigned index : indices) {
    if (auto* structure = llvm::dyn_cast<llvm::StructType>(aggregate)) {
      offset += layout_.getStructLayout(structure)->getElementOffset(index);
      aggregate = structure->getElementType(index);
    } else {
      aggregate = aggregate->getContainedType(0);
      offset += int64_t{index} * layout_.getTypeAllocSize(aggregate);
    }
  }
  return offset;
}

}  // namespace adarare::points_to
