#include "libadarare/binary/edge_graph.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace adarare::binary {

EdgeGraph::Neighbours::Neighbours(size_t size, const std::vector<Link>& links, Node Link::*key,
                                  Node Link::*value)
    : starts_(size + 1), nodes_(links.size()) {
  for (const Link& link : links) ++starts_[link.*key + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<size_t> next = starts_;
  for (const Link& link : links) nodes_[next[link.*key]++] = link.*value;
}

EdgeGraph::EdgeGraph(size_t edges, size_t junctions, const std::vector<Link>& links)
    : edges_(edges),
      size_(edges + junctions),
      before_(size_, links, &Link::to, &Link::from),
      after_(size_, links, &Link::from, &Link::to) {}

std::vector<EdgeGraph::Node> EdgeGraph::edges_before(std::span<const Node> nodes) const {
  return nearest_edges(before_, nodes);
}

std::vector<EdgeGraph::Node> EdgeGraph::edges_after(std::span<const Node> nodes) const {
  return nearest_edges(after_, nodes);
}

std::vector<EdgeGraph::Node> EdgeGraph::nearest_edges(const Neighbours& neighbours,
                                                      std::span<const Node> nodes) const {
  std::vector<Node> found;
  std::vector<Node> pending(nodes.begin(), nodes.end());
  std::unordered_set<Node> junctions_seen;
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    for (const Node next : neighbours.of(node)) {
      if (!is_junction(next)) {
        found.push_back(next);
      } else if (junctions_seen.insert(next).second) {
        pending.push_back(next);
      }
    }
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace adarare::binary
