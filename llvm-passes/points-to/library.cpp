#include "llvm-passes/points-to/library.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"

namespace adarare::points_to {
namespace {

// A copy or a fill up to this size is taken word by word, which lets it overwrite its target.
constexpr int64_t kLargestUnrolledBytes = 128;

// A call through a pointer may be a call of something else.
bool is_certain(const LibraryCall& call) {
  return call.instruction != nullptr && call.instruction->getCalledFunction() == call.callee;
}

}  // namespace

int64_t LibraryCall::size(size_t n) const {
  if (instruction == nullptr || n >= instruction->arg_size()) return kUnknownSize;
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(instruction->getArgOperand(n));
  if (constant == nullptr || constant->uge(Offsets::kLargest)) return kUnknownSize;
  return constant->getZExtValue();
}

Library::Library(const llvm::Module& module, Program& program, Values& values)
    : program_(program),
      values_(values),
      thrown_(program.add_node()),
      strtok_state_(program.add_node()),
      has_base_at_offset_(module.getNamedGlobal("_ZTVN10__cxxabiv121__vmi_class_type_infoE")) {
  for (const llvm::GlobalVariable& global : module.globals()) {
    throws_pointers_ |= std::string_view(global.getName()).starts_with("_ZTIP");
  }
  // The vtable of such a class names the methods that it inherits.
  for (const llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    has_own_stream_buffer_ |= name.contains("bufIcSt11char_traits") && function.hasAddressTaken();
  }
}

Pointer Library::call(const LibraryCall& call) {
  if (call.callee == nullptr) return call_unknown(call);
  const auto [known, is_new] = behaviours_.try_emplace(call.callee);
  if (is_new) known->second = behaviour_of(call.callee->getName());
  return call_c(call, known->second);
}

Pointer Library::call_unknown(const LibraryCall& call) {
  if (call.callee != nullptr) {
    const auto is_floating = [](llvm::Type* type) { return type->isFloatingPointTy(); };
    const auto is_number = [&](llvm::Type* type) {
      return is_floating(type) || values_.count_words(type) == 0;
    };
    const auto types = call.callee->getFunctionType()->subtypes();
    const bool is_mathematics = llvm::any_of(types, is_floating) && llvm::all_of(types, is_number);
    if (is_mathematics && !call.callee->isVarArg()) return {};
  }
  for (const Pointer argument : call.arguments) program_.escape(argument);
  program_.call_outside(call.point);
  return program_.escaped;
}

Pointer Library::call_c(const LibraryCall& call, Behaviour behaviour) {
  const size_t n = behaviour.argument;
  switch (behaviour.effect) {
    case Effect::kNone:
      return {};
    case Effect::kAllocate:
      return allocate(call, call.size(n));
    case Effect::kAllocateArray: {
      const bool is_known = call.size(0) != kUnknownSize && call.size(1) != kUnknownSize;
      return allocate(call, is_known ? call.size(0) * call.size(1) : kUnknownSize);
    }
    case Effect::kAllocateInto:
      put(call.argument(n), allocate(call, kUnknownSize), call);
      return {};
    case Effect::kAllocateOrFill:
      return program_.join(call.argument(n), allocate(call, kUnknownSize));
    case Effect::kReallocate: {
      const Pointer moved = allocate(call, kUnknownSize);
      program_.copy(moved, call.argument(0), kUnknownSize, call.point);
      return moved;
    }
    case Effect::kReturn:
      return call.argument(n);
    case Effect::kReturnInside:
      return call.argument(n).anywhere();
    case Effect::kReturnOwnMemory:
      return values_.library_memory(call.callee->getName());
    case Effect::kTranslate:
      return program_.join(program_.join(call.argument(n), call.argument(n + 1)).anywhere(),
                           values_.library_memory(call.callee->getName()));
    case Effect::kParseNumber:
      put(call.argument(1), call.argument(0).anywhere(), call);
      return {};
    case Effect::kTokenise:
      return tokenise(call, n);
    case Effect::kCopy:
    case Effect::kCopyToEnd:
      copy(call, 0, 1);
      return behaviour.effect == Effect::kCopy ? call.argument(0) : call.argument(0).anywhere();
    case Effect::kCopyFromFirst:
      copy(call, 1, 0);
      return {};
    case Effect::kFill:
      fill(call);
      return call.argument(0);
    case Effect::kSort: {
      const Pointer element = call.argument(0) + Offsets::periodic(0, call.size(2));
      program_.copy(element, element, call.size(2), call.point);
      call_back(call.argument(3), {element, element, call.argument(4)}, call.point);
      return {};
    }
    case Effect::kSearch: {
      const Pointer element = call.argument(1) + Offsets::periodic(0, call.size(3));
      call_back(call.argument(4), {call.argument(0), element}, call.point);
      return element;
    }
    case Effect::kStartThread:
      program_.concurrent = true;
      [[fallthrough]];
    case Effect::kCallLater:
      call_back(call.argument(n), {call.argument(n + 1)}, {}, program_.escaped);
      return {};
    case Effect::kInterrupt:
      program_.concurrent = true;
      return call_unknown(call);
    default:
      return call_cxx(call, behaviour);
  }
}

Pointer Library::call_cxx(const LibraryCall& call, Behaviour behaviour) {
  const Pointer self = call.argument(0);
  switch (behaviour.effect) {
    case Effect::kThrow:
      program_.assign(thrown_.node, has_base_at_offset_ ? self.anywhere() : self);
      call_back(call.argument(2), {self}, {});
      return {};
    case Effect::kCatch: {
      // A handler for a pointer gets the pointer, and any other the address of what was thrown.
      const Pointer caught = program_.join(thrown_, program_.outside_memory());
      if (!throws_pointers_) return caught;
      return program_.join(caught, program_.load(thrown_, call.point).anywhere());
    }
    case Effect::kRunCallbacks:
      program_.call_outside(call.point);
      return {};
    case Effect::kDynamicCast:
      return has_base_at_offset_ ? self.anywhere() : self;
    case Effect::kConstructError:
      put(self, program_.outside_memory(), call);
      return {};
    case Effect::kUseStream:
      if (has_own_stream_buffer_) call_unknown(call);
      return self;
    case Effect::kGrowString: {
      const Pointer own_buffer = self + Offsets::exact(2 * program_.word);
      put(self, program_.join(own_buffer.anywhere(), allocate(call, 0)), call);
      return self;
    }
    case Effect::kStringData:
      return program_.load(self, call.point).anywhere();
    case Effect::kLinkNodes:
    case Effect::kFollowLinks:
      return link_nodes(call, behaviour);
    default:
      return call_unknown(call);
  }
}

void Library::copy(const LibraryCall& call, size_t to, size_t from) {
  const int64_t length = call.size(2);
  const int64_t word = program_.word;
  // The call's own alignment would say more, but ASan drops it.
  const bool is_aligned = length % word == 0 && call.argument(from).offsets.first % word == 0;
  if (length > kLargestUnrolledBytes || !is_aligned || !is_certain(call)) {
    program_.copy(call.argument(to), call.argument(from), length, call.point);
    return;
  }
  for (int64_t offset = 0; offset + word <= length; offset += word) {
    const Pointer value = program_.load(call.argument(from) + Offsets::exact(offset), call.point);
    program_.store(call.argument(to) + Offsets::exact(offset), value, call.point,
                   Access::Kind::kStore);
  }
}

void Library::fill(const LibraryCall& call) {
  if (!is_certain(call) || call.size(2) > kLargestUnrolledBytes) return;
  for (int64_t offset = 0; offset + program_.word <= call.size(2); offset += program_.word) {
    program_.store(call.argument(0) + Offsets::exact(offset), {}, call.point, Access::Kind::kStore);
  }
}

Pointer Library::allocate(const LibraryCall& call, int64_t size) {
  return program_.add_object(
      {.kind = Object::Kind::kHeap, .size = size, .origin = {call.instruction}});
}

Pointer Library::tokenise(const LibraryCall& call, size_t state_argument) {
  if (state_argument == Behaviour::kNoArgument) {
    program_.assign(strtok_state_.node, call.argument(0).anywhere());
    return strtok_state_;
  }
  const Pointer state = call.argument(state_argument);
  Pointer text = program_.load(state, call.point);
  if (state_argument != 0) text = program_.join(text, call.argument(0));
  put(state, text.anywhere(), call);
  return text.anywhere();
}

// A tree's node has three links after its colour, and a list's has two at its start.
Pointer Library::link_nodes(const LibraryCall& call, Behaviour behaviour) {
  const int64_t word = program_.word;
  const int64_t first = behaviour.argument * word;
  const Offsets links = Offsets::range(first, 2 * first + word, word);
  const Pointer nodes = program_.add_node();
  for (const Pointer argument : call.arguments) program_.assign(nodes.node, argument);
  program_.assign(nodes.node, program_.load(nodes + links, call.point));
  if (behaviour.effect == Effect::kLinkNodes) put(nodes + links, nodes, call);
  return nodes;
}

void Library::call_back(Pointer callee, llvm::ArrayRef<Pointer> arguments, Point point,
                        Pointer result) {
  if (!callee) return;
  Call call{.point = point, .callee = program_.node_of(callee), .results = {result.node}};
  for (const Pointer argument : arguments) call.arguments.push_back(program_.node_of(argument));
  program_.calls.push_back(call);
}

void Library::put(Pointer address, Pointer value, const LibraryCall& call) {
  program_.store(address, value, call.point, Access::Kind::kPossibleStore);
}

}  // namespace adarare::points_to
