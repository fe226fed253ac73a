#include "libadarare/schedule/reachability.h"

#include <algorithm>
#include <numeric>

namespace adarare::schedule {

Reachability::Reachability(const binary::ProgramMap& map)
    : graph_(map.graph()),
      nodes_(map.map_size(), kNoNode),
      originals_(map.map_size()),
      covered_(graph_.size()),
      any_copy_covered_(graph_.size()),
      shares_(graph_.size()) {
  std::iota(originals_.begin(), originals_.end(), 0);
  for (Node node = 0; node < map.edges().size(); ++node) nodes_[map.edges()[node].id] = node;
  for (const binary::Edge& edge : map.edges()) {
    originals_[edge.id] = edge.original;
    first_copies_.push_back(nodes_[edge.original]);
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
    for (Node node = graph_.size(); node-- > 0;) {
      if (covered_[node]) continue;
      float worth = sum_after(node);
      if (!graph_.is_junction(node)) {
        worth = (any_copy_covered_[first_copies_[node]] ? kWorthOfACopy : 1) + kPassedOn * worth;
      }
      shares_[node] = worth / static_cast<float>(std::max<size_t>(1, graph_.before(node).size()));
    }
  }
}

float Reachability::score(EdgeId edge) const {
  return edge < nodes_.size() && nodes_[edge] != kNoNode ? sum_after(nodes_[edge]) : 0;
}

float Reachability::sum_after(Node node) const {
  float sum = 0;
  for (const Node next : graph_.after(node)) sum += shares_[next];
  return sum;
}

}  // namespace adarare::schedule
