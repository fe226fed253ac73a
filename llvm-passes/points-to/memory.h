// The contents of objects, as nodes of the graph.
//
// A cell is a location that is read or written. Whatever is written to a cell flows to each read
// cell that overlaps it. So `p[i]` mixes up an object's fields only for the accesses through it.

#pragma once

#include <optional>
#include <vector>

#include "llvm-passes/points-to/graph.h"

namespace adarare::points_to {

// The cell that a pointer-sized access reaches, unless that is outside the object or read-only.
std::optional<Location> cell_of(const Program& program, Location pointer, const Access& access);

class Memory {
 public:
  // The flow-sensitive stage follows some accesses through the control flow. An ordered store
  // reaches an ordered load that way alone, and not through memory.
  enum Order : uint8_t { kUnordered, kOrdered };

  // Hears of each cell when it is first written.
  using Listener = std::function<void(Location)>;

  Memory(Graph& graph, Budget& budget, Listener on_new_cell)
      : graph_(graph), budget_(budget), on_new_cell_(std::move(on_new_cell)) {}

  Node reader(Location cell, Order order) { return port(kRead, cell, order); }
  Node writer(Location cell, Order order) { return port(kWrite, cell, order); }

 private:
  enum Direction : uint8_t { kRead, kWrite };

  struct Port {
    Offsets offsets;
    Order order;
    Node node;
  };

  struct Ports {
    llvm::SmallVector<Port, 0> exact;
    llvm::SmallVector<Port, 0> spread;
  };

  Node port(Direction direction, Location cell, Order order);
  void connect(Direction direction, ObjectId object, const Port& added);

  Graph& graph_;
  Budget& budget_;
  Listener on_new_cell_;
  OffsetsMap<Node> nodes_[2][2];             // By direction and order.
  std::vector<std::array<Ports, 2>> ports_;  // By object and direction.
};

}  // namespace adarare::points_to
