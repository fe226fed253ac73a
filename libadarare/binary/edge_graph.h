// Which of a program's edges can follow which.
//
// AFL++ gives no id to a block whose execution follows from that of its neighbours. Linking the
// edges on either side of such a block directly would take quadratic space: think of a switch after
// a switch. So those blocks stay in the graph, as junctions, and a query walks through them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace adarare::binary {

// An index into AFL++'s coverage map.
using EdgeId = uint32_t;

class EdgeGraph {
 public:
  // The edges come first, and then the junctions.
  using Node = uint32_t;

  struct Link {
    Node from = 0;
    Node to = 0;
  };

  EdgeGraph() = default;
  EdgeGraph(size_t edges, size_t junctions, const std::vector<Link>& links);

  size_t size() const { return size_; }
  bool is_junction(Node node) const { return node >= edges_; }

  std::span<const Node> before(Node node) const { return before_.of(node); }
  std::span<const Node> after(Node node) const { return after_.of(node); }

  // The edges that are linked to one of `nodes`, directly or through junctions alone. Sorted.
  std::vector<Node> edges_before(std::span<const Node> nodes) const;
  std::vector<Node> edges_after(std::span<const Node> nodes) const;

 private:
  class Neighbours {
   public:
    Neighbours() = default;
    Neighbours(size_t size, const std::vector<Link>& links, Node Link::*key, Node Link::*value);

    std::span<const Node> of(Node node) const {
      return {nodes_.data() + starts_[node], nodes_.data() + starts_[node + 1]};
    }

   private:
    std::vector<size_t> starts_;
    std::vector<Node> nodes_;
  };

  std::vector<Node> nearest_edges(const Neighbours& neighbours, std::span<const Node> nodes) const;

  size_t edges_ = 0;
  size_t size_ = 0;
  Neighbours before_;
  Neighbours after_;
};

}  // namespace adarare::binary
