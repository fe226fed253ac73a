// Propagates sets along inclusion edges, to a fixed point.
//
// Nodes are visited in topological sweeps. The nodes of a cycle must end with equal sets, so they
// are merged, whenever enough work has been done to pay for a search. A cycle that moves its
// pointers, such as `p = p + 1`, would produce offsets without end: the merged node widens each of
// its locations by the common divisor of the moves instead.

#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "llvm-passes/points-to/locations.h"

namespace adarare::points_to {

class Graph {
 public:
  // Receives a watcher's tag, and members of its node that it has not seen. It may add to the
  // graph.
  using Listener = llvm::function_ref<void(uint32_t tag, SetId added)>;

  Graph(SharedSets& sets, Locations& locations, Budget& budget)
      : sets_(sets), locations_(locations), budget_(budget) {}

  Node add_node();
  void add_members(Node node, SetId members);
  // Does nothing if either end is kNone.
  void add_edge(Node from, Node to);
  void add_move(Node from, Node to, const Offsets& by);
  void watch(Node node, uint32_t tag);

  // False if the budget ran out first.
  bool solve(Listener listener);

  SetId members(Node node) { return vertices_[find(node)].members; }

 private:
  struct Move {
    Node to;
    Offsets by;
    SetId seen = kEmptySet;
    uint32_t discoveries = 0;  // Times that it made new locations since the last search for cycles.
  };

  struct Watcher {
    uint32_t tag;
    SetId seen = kEmptySet;
  };

  struct Vertex {
    SetId received = kEmptySet;
    SetId accepted = kEmptySet;  // The part of `received` that `members` accounts for.
    SetId members = kEmptySet;
    int32_t stride = 0;  // If not 0, `members` is `received` widened by it.
    uint32_t rank = 0;
    bool queued = false;
    llvm::SmallVector<Node, 2> successors;
    llvm::SmallVector<Move, 0> moves;
    llvm::SmallVector<Watcher, 0> watchers;
  };

  using Sweep = std::priority_queue<std::pair<uint32_t, Node>,
                                    std::vector<std::pair<uint32_t, Node>>, std::greater<>>;

  Node find(Node node);
  void enqueue(Node node);
  void sweep(Listener listener);
  void visit(Node node, Listener listener);
  void apply(Move& move, SetId members);
  void collapse_cycles();
  void merge(llvm::ArrayRef<Node> cycle);
  void tidy(Node node);

  SharedSets& sets_;
  Locations& locations_;
  Budget& budget_;
  std::vector<Vertex> vertices_;
  std::vector<Node> parents_;  // Union-find over merged nodes.
  Sweep this_sweep_;
  Sweep next_sweep_;
  uint32_t current_rank_ = kNone;
  uint64_t next_search_ = 0;  // In steps of the budget.
};

}  // namespace adarare::points_to
