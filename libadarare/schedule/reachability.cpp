#include "libadarare/schedule/reachability.h"

#include <algorithm>

namespace adarare::schedule {

void Reachability::add(const binary::ProgramMap& map) {
  const binary::EdgeGraph& graph = map.graph();
  const auto first = static_cast<Node>(ways_in_.size());
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Node next : graph.after(node)) successors_.push_back(first + next);
    first_successors_.push_back(successors_.size());
    ways_in_.push_back(std::max<size_t>(1, graph.before(node).size()));
    is_junction_.push_back(graph.is_junction(node));
  }
  first_copies_.resize(ways_in_.size());
  covered_.resize(ways_in_.size());
  any_copy_covered_.resize(ways_in_.size());
  shares_.resize(ways_in_.size());

  while (originals_.size() < map.map_size()) originals_.push_back(originals_.size());
  nodes_.resize(originals_.size(), kNoNode);
  for (Node node = 0; node < map.edges().size(); ++node) {
    const binary::Edge& edge = map.edges()[node];
    first_copies_[first + node] = first + (map.find(edge.original) - map.edges().data());
    if (nodes_[edge.id] != kNoNode) continue;
    nodes_[edge.id] = first + node;
    originals_[edge.id] = edge.original;
  }
}

bool Reachability::cover(EdgeId edge) {
  if (edge >= nodes_.size() || nodes_[edge] == kNoNode) return true;
  const Node node = nodes_[edge];
  const bool is_first = !any_copy_covered_[first_copies_[node]];
  covered_[node] = true;
  any_copy_covered_[first_copies_[node]] = true;
  return is_first;
}

void Reachability::refresh() {
  constexpr int kRounds = 4;
  constexpr float kPassedOn = 0.7F;
  constexpr float kWorthOfACopy = 0.05F;
  std::ranges::fill(shares_, 0.0F);
  // Code is mostly numbered in the order that it runs, so a backward round carries worth far.
  for (int round = 0; round < kRounds; ++round) {
    for (Node node = shares_.size(); node-- > 0;) {
      if (covered_[node]) continue;
      float worth = sum_after(node);
      if (!is_junction_[node]) {
        worth = (any_copy_covered_[first_copies_[node]] ? kWorthOfACopy : 1) + kPassedOn * worth;
      }
      shares_[node] = worth / static_cast<float>(ways_in_[node]);
    }
  }
}

float Reachability::score(EdgeId edge) const {
  return edge < nodes_.size() && nodes_[edge] != kNoNode ? sum_after(nodes_[edge]) : 0;
}

float Reachability::sum_after(Node node) const {
  float sum = 0;
  for (size_t at = first_successors_[node]; at < first_successors_[node + 1]; ++at) {
    sum += shares_[successors_[at]];
  }
  return sum;
}

}  // namespace adarare::schedule
