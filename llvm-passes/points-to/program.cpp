#include "llvm-passes/points-to/program.h"

namespace adarare::points_to {

Program::Program(int32_t pointer_size) : word(pointer_size), procedures(1) {
  escaped = add_node();
  escape(add_object({.kind = Object::Kind::kUnstructured, .origin = {.name = "outside"}}));
  escape(escaped.anywhere());
  escape(load(escaped, {}));
  store(escaped, escaped, {}, Access::Kind::kPossibleStore);
  calls.push_back({.callee = escaped.node,
                   .other_arguments = escaped.node,
                   .results = {escaped.node, escaped.node}});
}

Pointer Program::add_object(Object object) {
  object.address = add_node().node;
  if (object.size < word) object.size = 0;
  objects.push_back(object);
  return {object.address};
}

Node Program::node_of(Pointer pointer) {
  if (!pointer || pointer.offsets.is_zero()) return pointer.node;
  const auto [entry, is_new] = moved_.try_emplace({pointer.node, pointer.offsets});
  if (is_new) {
    entry->second = add_node().node;
    assign(entry->second, pointer);
  }
  return entry->second;
}

Pointer Program::join(Pointer a, Pointer b) {
  if (!a) return b;
  if (!b || (a.node == b.node && a.offsets == b.offsets)) return a;
  const Pointer both = add_node();
  assign(both.node, a);
  assign(both.node, b);
  return both;
}

void Program::assign(Node to, Pointer from) {
  if (to != kNone && from) assignments.push_back({to, from});
}

Pointer Program::load(Pointer address, Point point) {
  if (!address) return {};
  const Pointer value = add_node();
  accesses.push_back({Access::Kind::kLoad, address, value.node, point});
  return value;
}

void Program::store(Pointer address, Pointer value, Point point, Access::Kind kind) {
  const bool may_erase = kind == Access::Kind::kStore && address.offsets.is_exact();
  if (address && (value || may_erase)) accesses.push_back({kind, address, node_of(value), point});
}

void Program::copy(Pointer to, Pointer from, int64_t length, Point point) {
  if (to && from && length >= word) copies.push_back({to, from, length, point});
}

void Program::call_outside(Point point) {
  calls.push_back({.point = point, .direct = kOutsideCode});
}

void Program::remove_unused() {
  std::vector<llvm::SmallVector<Node, 2>> sources(node_count);
  std::vector<bool> used(node_count);
  std::vector<Node> pending;
  const auto use = [&](Node node) {
    if (node == kNone || used[node]) return;
    used[node] = true;
    pending.push_back(node);
  };

  for (const Assignment& assignment : assignments) {
    sources[assignment.to].push_back(assignment.from.node);
  }
  for (const Access& access : accesses) {
    if (access.kind == Access::Kind::kLoad) {
      sources[access.value].push_back(access.address.node);
    } else {
      use(access.address.node);
      use(access.value);
    }
  }
  for (const Copy& copy : copies) {
    use(copy.to.node);
    use(copy.from.node);
  }
  for (const Call& call : calls) {
    use(call.callee);
    llvm::for_each(call.arguments, use);
  }
  for (const Procedure& procedure : procedures) llvm::for_each(procedure.results, use);
  for (const auto& [call, arguments] : pointer_arguments) llvm::for_each(arguments, use);

  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    llvm::for_each(sources[node], use);
  }
  std::erase_if(assignments, [&](const Assignment& assignment) { return !used[assignment.to]; });
  std::erase_if(accesses, [&](const Access& access) {
    return access.kind == Access::Kind::kLoad && !used[access.value];
  });
  moved_.clear();
}

}  // namespace adarare::points_to
