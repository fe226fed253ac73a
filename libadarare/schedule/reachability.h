// The reachability score: how much uncovered code lies directly behind each edge of a program.
#pragma once

#include <cstdint>
#include <vector>

#include "libadarare/binary/program_map.h"

namespace adarare::schedule {

using binary::EdgeId;

// Each uncovered edge is worth 1, and passes on part of the worth of what follows it. That worth
// is split evenly among the ways in, so code with many ways in makes none of them stand out. A copy
// of an edge that is covered in another context is worth little.
class Reachability {
 public:
  explicit Reachability(const binary::ProgramMap& map) { add(map); }

  // The map of a shared library. Where ids collide, the earlier map keeps them.
  void add(const binary::ProgramMap& map);

  // The edge that this one is a copy of, or itself.
  EdgeId original(EdgeId edge) const { return edge < originals_.size() ? originals_[edge] : edge; }

  // Returns whether it is the first of its copies to be covered.
  bool cover(EdgeId edge);

  // Takes time linear in the program, and does not allocate.
  void refresh();

  // As of the last refresh. 0 for a number that is not an id.
  float score(EdgeId edge) const;

 private:
  using Node = binary::EdgeGraph::Node;
  static constexpr Node kNoNode = ~Node{0};

  float sum_after(Node node) const;

  // The graphs of all the maps, one after another.
  std::vector<Node> successors_;
  std::vector<size_t> first_successors_ = {0};  // by node, and then the end
  std::vector<uint32_t> ways_in_;               // by node
  std::vector<bool> is_junction_;

  std::vector<Node> nodes_;         // by edge
  std::vector<EdgeId> originals_;   // by edge
  std::vector<Node> first_copies_;  // by node
  std::vector<bool> covered_;       // by node
  std::vector<bool> any_copy_covered_;
  std::vector<float> shares_;  // by node: what it is worth to each of the ways in
};

}  // namespace adarare::schedule
