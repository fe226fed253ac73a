// Functions and their instructions. calls.cpp has the rest of Builder.

#include "llvm-passes/points-to/builder.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"

namespace adarare::points_to {

Builder::Builder(llvm::Module& module)
    : layout_(module.getDataLayout()),
      sanitizers_(module),
      program_(layout_.getPointerSize()),
      values_(module, program_, sanitizers_),
      library_(module, program_, values_) {
  for (llvm::Function& function : module) declare(function);
  add_entry_points(module);
  for (ProcedureId id = 0; id < program_.procedures.size(); ++id) add_body(id);
  values_.initialise_globals();
  program_.remove_unused();
}

void Builder::declare(llvm::Function& function) {
  values_.define_procedure(function, program_.procedures.size());
  Procedure& declared = program_.procedures.emplace_back();
  declared.function = &function;
  declared.signature = signature_of(function.getReturnType(), function.getFunctionType()->params());
  if (function.isDeclaration()) return;

  for (const llvm::Argument& argument : function.args()) {
    const size_t count = values_.count_words(argument.getType());
    declared.parameters.append(count == 0 ? Nodes{kNone} : add_nodes(count));
  }
  if (function.isVarArg()) declared.variadic_arguments = program_.add_node().node;
  declared.results = add_nodes(values_.count_words(function.getReturnType()));
  llvm::append_range(declared.blocks, llvm::ReversePostOrderTraversal(&function));
}

// After link-time optimisation, a symbol is still external only if outside code can name it.
void Builder::add_entry_points(const llvm::Module& module) {
  const auto is_entry = [](const llvm::GlobalValue& global) {
    const std::string_view name = global.getName();
    return llvm::isa<llvm::Function>(global) && !global.isDeclaration() &&
           !global.hasLocalLinkage() && (name == "main" || name.starts_with("LLVMFuzzer"));
  };
  const bool is_executable = llvm::any_of(module, is_entry);
  const auto add_entry = [&](const llvm::Function& function) {
    const ProcedureId id = values_.procedure(function);
    if (function.getName() == "main") {
      program_.main = id;
    } else {
      program_.entry_points.push_back(id);
    }
    for (const Node parameter : program_.procedures[id].parameters) {
      if (parameter != kNone) program_.assign(parameter, values_.library_memory("arguments"));
    }
  };

  for (const llvm::GlobalValue& global : module.global_values()) {
    const std::string_view name = global.getName();
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (global.isDeclaration() || is_instrumentation(name)) continue;
    if (is_entry(global)) {
      add_entry(llvm::cast<llvm::Function>(global));
    } else if (name == "llvm.global_ctors" || name == "llvm.global_dtors") {
      for (const llvm::Use& item : variable->getInitializer()->operands()) {
        const llvm::Value* callee = llvm::cast<llvm::Constant>(item)->getAggregateElement(1);
        const auto* function =
            llvm::dyn_cast<llvm::Function>(callee->stripPointerCastsAndAliases());
        if (function != nullptr) add_entry(*function);
      }
    } else if (!name.starts_with("llvm.")) {
      // ASan stops the linker from making the globals that it pads internal.
      const bool kept_by_asan = is_executable && variable && sanitizers_.is_padded(*variable);
      // A library may bind to the module's instance of a template, which does what its own would.
      const bool is_shared_instance = is_executable && global.hasWeakODRLinkage() &&
                                      (variable == nullptr || variable->isConstant());
      const bool in_linker_set = variable != nullptr && variable->hasSection();
      if (in_linker_set || !(global.hasLocalLinkage() || kept_by_asan || is_shared_instance)) {
        program_.escape(values_.pointer(&global));
      }
    }
  }
}

// In reverse postorder, every operand is known before its use, except those of phis.
void Builder::add_body(ProcedureId id) {
  point_ = {id};
  if (procedure().blocks.empty()) return;
  for (const AsanFrame& frame : sanitizers_.frames(*procedure().function)) {
    values_.define_frame(frame, id);
  }
  add_parameters(procedure());
  for (; point_.block < procedure().blocks.size(); ++point_.block) {
    for (const llvm::Instruction& instruction : *procedure().blocks[point_.block]) {
      ++point_.order;
      if (!values_.is_defined(&instruction)) add_instruction(instruction);
    }
  }
  for (const llvm::PHINode* phi : std::exchange(phis_, {})) {
    const Words merged = values_.words(phi);
    for (const llvm::Value* incoming : phi->incoming_values()) {
      for (const auto& [to, from] : llvm::zip(merged, values_.words(incoming))) {
        program_.assign(to.node, from);
      }
    }
  }
}

void Builder::add_parameters(const Procedure& procedure) {
  const Node* parameter = procedure.parameters.begin();
  for (const llvm::Argument& argument : procedure.function->args()) {
    Words words(std::max<size_t>(1, values_.count_words(argument.getType())));
    for (Pointer& word : words) word.node = *parameter++;
    if (argument.hasByValAttr()) {
      const int64_t size = layout_.getTypeAllocSize(argument.getParamByValType());
      const Pointer own =
          program_.add_object({Object::Kind::kStack, size, point_.procedure, {&argument}});
      program_.copy(own, words.front(), size, point_);
      words = {own};
    }
    values_.define(&argument, words);
  }
}

void Builder::add_instruction(const llvm::Instruction& instruction) {
  const auto operand = [&](unsigned n) { return values_.pointer(instruction.getOperand(n)); };
  llvm::Type* type = instruction.getType();
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) return add_call(*call);

  switch (instruction.getOpcode()) {
    case llvm::Instruction::Alloca:
      return values_.define(&instruction, {add_alloca(llvm::cast<llvm::AllocaInst>(instruction))});
    case llvm::Instruction::Load:
      if (values_.count_words(type) != 0) values_.define(&instruction, load(operand(0), type));
      return;
    case llvm::Instruction::Store:
      if (values_.count_words(instruction.getOperand(0)->getType()) == 0) return;
      return store(operand(1), instruction.getOperand(0), Access::Kind::kStore);
    case llvm::Instruction::AtomicRMW:
      return add_exchange(instruction, instruction.getOperand(1));
    case llvm::Instruction::AtomicCmpXchg:
      return add_exchange(instruction, instruction.getOperand(2));
    case llvm::Instruction::VAArg: {
      const Pointer area = program_.load(operand(0).anywhere(), point_);
      return values_.define(&instruction, load(area, type));
    }
    case llvm::Instruction::PHI: {
      Words merged(values_.count_words(type));
      for (Pointer& word : merged) word = program_.add_node();
      if (!merged.empty()) phis_.push_back(llvm::cast<llvm::PHINode>(&instruction));
      return values_.define(&instruction, merged);
    }
    case llvm::Instruction::LandingPad:
      procedure().landing_pads.push_back(point_);
      return values_.define(&instruction, {program_.outside_memory()});
    case llvm::Instruction::Ret:
      if (procedure().results.empty()) return;
      for (const auto& [to, from] :
           llvm::zip(procedure().results, values_.words(instruction.getOperand(0)))) {
        program_.assign(to, from);
      }
      return;
    default:
      return values_.define(&instruction, values_.compute(llvm::cast<llvm::Operator>(instruction)));
  }
}

void Builder::add_exchange(const llvm::Instruction& instruction, const llvm::Value* stored) {
  const Pointer address = values_.pointer(instruction.getOperand(0));
  const Words old = load(address, stored->getType());
  values_.define(&instruction, old);
  store(address, stored, Access::Kind::kPossibleStore);
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  if (update != nullptr && update->getOperation() != llvm::AtomicRMWInst::Xchg && !old.empty()) {
    program_.store(address, old.front().anywhere(), point_, Access::Kind::kPossibleStore);
  }
}

Pointer Builder::add_alloca(const llvm::AllocaInst& alloca) {
  Object object{Object::Kind::kHeap, kUnknownSize, point_.procedure, {&alloca}};
  const auto* count = llvm::dyn_cast<llvm::ConstantInt>(alloca.getArraySize());
  if (count != nullptr && !llvm::isa<llvm::ScalableVectorType>(alloca.getAllocatedType())) {
    object.size = layout_.getTypeAllocSize(alloca.getAllocatedType()) * count->getLimitedValue();
    if (point_.block == 0) object.kind = Object::Kind::kStack;
  }
  return program_.add_object(object);
}

Nodes Builder::add_nodes(size_t count) {
  Nodes nodes(count);
  for (Node& node : nodes) node = program_.add_node().node;
  return nodes;
}

Words Builder::load(Pointer address, llvm::Type* type) {
  Words words(values_.count_words(type));
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = program_.load(address + Offsets::exact(i * program_.word), point_);
  }
  return words;
}

void Builder::store(Pointer address, const llvm::Value* value, Access::Kind kind) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  const bool erases = constant != nullptr && constant->isNullValue();
  const Words words = values_.words(value);
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i] && !erases) continue;
    if (values_.is_frame(words[i])) continue;  // ASan keeps it for debuggers.
    program_.store(address + Offsets::exact(i * program_.word), words[i], point_, kind);
  }
}

Signature Builder::signature_of(llvm::Type* result, llvm::ArrayRef<llvm::Type*> arguments) const {
  Signature signature{.arity = static_cast<uint32_t>(arguments.size()), .words = 0};
  for (size_t bit = 0; bit <= arguments.size() && bit < 64; ++bit) {
    llvm::Type* type = bit == 0 ? result : arguments[bit - 1];
    if (type->isPointerTy()) signature.pointers |= uint64_t{1} << bit;
    if (values_.count_words(type) != 0) signature.words |= uint64_t{1} << bit;
  }
  return signature;
}

}  // namespace adarare::points_to
