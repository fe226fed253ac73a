#include "llvm-passes/points-to/memory.h"

namespace adarare::points_to {
namespace {

// Each is compared with every other cell of its object. Further ones cover the whole object.
constexpr size_t kMostSpreadCells = 64;

}  // namespace

std::optional<Location> cell_of(const Program& program, Location pointer, const Access& access) {
  const Object& object = program.objects[pointer.object];
  const bool changes =
      access.kind == Access::Kind::kStore || access.kind == Access::Kind::kPossibleStore;
  if (object.size == 0 || (changes && object.kind == Object::Kind::kConstant)) return std::nullopt;
  const Offsets offsets = pointer.offsets + access.address.offsets;
  if (offsets.last < 0 || offsets.first > object.size - program.word) return std::nullopt;
  return Location{pointer.object, offsets};
}

Node Memory::port(Direction direction, Location cell, Order order) {
  budget_.spend(1);
  auto& nodes = nodes_[direction][order];
  const OffsetsKey key = {cell.object, cell.offsets};
  if (const auto known = nodes.find(key); known != nodes.end()) return known->second;

  if (cell.object >= ports_.size()) ports_.resize(cell.object + 1);
  Ports& ports = ports_[cell.object][direction];
  if (!cell.offsets.is_exact() && ports.spread.size() >= kMostSpreadCells &&
      cell.offsets != Offsets::anywhere()) {
    return port(direction, {cell.object, Offsets::anywhere()}, order);
  }
  const Port added{cell.offsets, order, graph_.add_node()};
  budget_.allocate(4 * sizeof(Port));
  nodes[key] = added.node;
  (cell.offsets.is_exact() ? ports.exact : ports.spread).push_back(added);
  connect(direction, cell.object, added);
  if (direction == kWrite) on_new_cell_(cell);
  return added.node;
}

void Memory::connect(Direction direction, ObjectId object, const Port& added) {
  const auto link = [&](const Port& other) {
    budget_.spend(1);
    if (added.order == kOrdered && other.order == kOrdered) return;
    if (!added.offsets.overlaps(other.offsets)) return;
    if (direction == kWrite) {
      graph_.add_edge(added.node, other.node);
    } else {
      graph_.add_edge(other.node, added.node);
    }
  };
  const Direction opposite = direction == kWrite ? kRead : kWrite;
  llvm::for_each(ports_[object][opposite].spread, link);
  if (!added.offsets.is_exact()) {
    llvm::for_each(ports_[object][opposite].exact, link);
    return;
  }
  for (const Order order : {kUnordered, kOrdered}) {
    const auto& nodes = nodes_[opposite][order];
    const auto same = nodes.find({object, added.offsets});
    if (same != nodes.end()) link({added.offsets, order, same->second});
  }
}

}  // namespace adarare::points_to
