// Calls and intrinsics.

#include "llvm-passes/points-to/builder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

namespace adarare::points_to {
namespace {

// These return their first argument. Not every LLVM has them all, so they go by name.
bool is_identity(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "llvm.threadlocal.address", "llvm.launder.invariant", "llvm.strip.invariant",
      "llvm.ptr.annotation",      "llvm.ssa.copy",          "llvm.expect"};
  return llvm::any_of(kNames, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

void Builder::add_call(const llvm::CallBase& call) {
  const auto* callee =
      llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  if (llvm::isa<llvm::DbgInfoIntrinsic>(call) || call.isLifetimeStartOrEnd()) return;
  if (callee != nullptr && is_instrumentation(callee->getName()) &&
      !callee->getName().contains("san_mem")) {
    return;
  }
  if (call.hasFnAttr(llvm::Attribute::ReturnsTwice)) procedure().setjmps.push_back(point_);

  LibraryCall operands{.callee = callee, .instruction = &call, .point = point_};
  for (const llvm::Value* argument : call.args()) {
    const Words words = values_.words(argument);
    operands.arguments.append(words.empty() ? Words(1) : words);
    if (argument->getType()->isPointerTy() && words.size() == 1 && words.front()) {
      program_.pointer_arguments[&call].push_back(words.front().node);
    }
  }

  const size_t result_words = values_.count_words(call.getType());
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    Pointer any;  // An empty statement only hides a value from the optimiser.
    for (const Pointer argument : operands.arguments) any = program_.join(any, argument);
    if (!assembly->getAsmString().empty()) {
      program_.escape(any);
      any = program_.escaped;
    }
    values_.define(&call, Words(result_words, any));
  } else if (callee == nullptr || !callee->isDeclaration()) {
    add_call_of_body(call, callee);
  } else if (callee->isIntrinsic()) {
    add_intrinsic(call, operands);
  } else {
    values_.define(&call, Words(result_words, library_.call(operands)));
  }
}

void Builder::add_call_of_body(const llvm::CallBase& call, const llvm::Function* callee) {
  Call added{.point = point_, .instruction = &call};
  llvm::SmallVector<llvm::Type*> types;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    types.push_back(call.getArgOperand(i)->getType());
    Words words = values_.words(call.getArgOperand(i));
    if (words.empty()) words.emplace_back();
    if (i >= call.getFunctionType()->getNumParams() && call.isByValArgument(i)) {
      words.front() = program_.load(words.front().anywhere(), point_);
    }
    for (const Pointer word : words) added.arguments.push_back(program_.node_of(word));
  }
  if (call.isMustTailCall()) added.other_arguments = procedure().variadic_arguments;
  if (callee != nullptr) {
    added.direct = values_.procedure(*callee);
  } else {
    added.callee = values_.pointer(call.getCalledOperand()).node;
    added.signature = signature_of(call.getType(), types);
  }
  added.results = add_nodes(values_.count_words(call.getType()));
  Words results;
  for (const Node result : added.results) results.push_back({result});
  values_.define(&call, results);
  program_.calls.push_back(std::move(added));
}

void Builder::add_outside_call(uint32_t call_index, ProcedureId callee) {
  if (call_index == kCallsByOutsideCode) return;
  const Call call = program_.calls[call_index];
  LibraryCall operands{program_.procedures[callee].function, call.instruction, {}, call.point};
  for (const Node argument : call.arguments) operands.arguments.push_back({argument});
  const Pointer result = library_.call(operands);
  for (const Node node : call.results) program_.assign(node, result);
}

void Builder::add_intrinsic(const llvm::CallBase& call, const LibraryCall& operands) {
  const std::string_view name = operands.callee->getName();
  const int64_t word = program_.word;
  const Offsets va_list = Offsets::range(0, 3 * word, word);

  if (name.starts_with("llvm.memcpy") || name.starts_with("llvm.memmove")) {
    library_.copy(operands, 0, 1);
  } else if (llvm::isa<llvm::MemSetInst>(call)) {
    library_.fill(operands);
  } else if (llvm::isa<llvm::VAStartInst>(call)) {
    const Pointer area = program_.add_object(
        {.kind = Object::Kind::kUnstructured, .origin = {.name = "variadic arguments"}});
    program_.store(area, {procedure().variadic_arguments}, point_, Access::Kind::kPossibleStore);
    program_.store(operands.argument(0) + va_list, area, point_, Access::Kind::kPossibleStore);
  } else if (llvm::isa<llvm::VACopyInst>(call)) {
    const Pointer area = program_.load(operands.argument(1) + va_list, point_);
    program_.store(operands.argument(0) + va_list, area, point_, Access::Kind::kPossibleStore);
  } else if (name.starts_with("llvm.masked.")) {
    add_masked_access(call);
  } else if (name.starts_with("llvm.load.relative")) {
    values_.define(&call, {load_relative(call.getArgOperand(0))});
  } else if (name.starts_with("llvm.eh.sjlj.setjmp")) {
    procedure().setjmps.push_back(point_);
  } else if (is_identity(name)) {
    values_.define(&call, values_.words(call.getArgOperand(0)));
  } else if (const auto* checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call)) {
    values_.define(&call, values_.compute_arithmetic(checked->getBinaryOp(), checked->getLHS(),
                                                     checked->getRHS()));
  } else if (!call.getType()->isFPOrFPVectorTy() && values_.count_words(call.getType()) != 0) {
    Pointer any;
    for (const Pointer argument : operands.arguments) any = program_.join(any, argument);
    values_.define(&call, Words(values_.count_words(call.getType()), any.anywhere()));
  }
}

// Loads, stores, gathers and scatters of some lanes of a vector.
void Builder::add_masked_access(const llvm::CallBase& call) {
  const bool is_store = call.getType()->isVoidTy();
  Pointer address;
  for (const Pointer lane : values_.words(call.getArgOperand(is_store ? 1 : 0))) {
    address = program_.join(address, lane);
  }
  address = address + Offsets::periodic(0, program_.word);
  if (is_store) return store(address, call.getArgOperand(0), Access::Kind::kPossibleStore);

  Words lanes = values_.words(call.getArgOperand(call.arg_size() - 1));
  const Pointer loaded = lanes.empty() ? Pointer{} : program_.load(address, point_);
  for (Pointer& lane : lanes) lane = program_.join(lane, loaded);
  values_.define(&call, lanes);
}

// Each entry of such a table is `trunc(sub(target, table))`.
Pointer Builder::load_relative(const llvm::Value* table) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(table->stripPointerCasts());
  if (global == nullptr || !global->hasInitializer()) return program_.escaped;
  Pointer any;
  llvm::SmallVector<const llvm::Constant*> pending{global->getInitializer()};
  while (!pending.empty()) {
    const llvm::Constant* part = pending.pop_back_val();
    if (llvm::Operator::getOpcode(part) == llvm::Instruction::Sub) {
      any = program_.join(any, values_.pointer(part->getOperand(0)));
    } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(part)) {
      for (const llvm::Use& operand : part->operands()) {
        pending.push_back(llvm::cast<llvm::Constant>(operand));
      }
    }
  }
  return any;
}

}  // namespace adarare::points_to
