#include "libadarare/coverage/minimal_cover.h"

#include <utility>

namespace adarare::coverage {

void MinimalCover::offer(SeedId seed, uint64_t size, std::vector<exec::EdgeId> edges) {
  if (seed >= candidates_.size()) candidates_.resize(size_t{seed} + 1);
  Candidate& candidate = candidates_[seed];
  if (candidate.edges_owned > 0) return;
  candidate.size = size;
  for (const exec::EdgeId edge : edges) {
    if (edge >= owners_.size()) owners_.resize(size_t{edge} + 1, kNobody);
    if (owners_[edge] != kNobody) {
      Candidate& owner = candidates_[owners_[edge]];
      if (owner.size <= size) continue;
      if (--owner.edges_owned == 0) owner.edges = std::vector<exec::EdgeId>();
    }
    owners_[edge] = seed;
    ++candidate.edges_owned;
  }
  if (candidate.edges_owned == 0) return;
  candidate.edges = std::move(edges);
  stale_ = true;
}

bool MinimalCover::contains(SeedId seed) {
  rebuild_if_stale();
  return seed < candidates_.size() && candidates_[seed].chosen;
}

size_t MinimalCover::size() {
  rebuild_if_stale();
  return chosen_count_;
}

std::vector<exec::EdgeId> MinimalCover::edges_of(SeedId seed) const {
  return seed < candidates_.size() ? candidates_[seed].edges : std::vector<exec::EdgeId>();
}

void MinimalCover::rebuild_if_stale() {
  if (!std::exchange(stale_, false)) return;
  for (Candidate& candidate : candidates_) candidate.chosen = false;
  chosen_count_ = 0;
  std::vector<bool> covered(owners_.size());
  for (exec::EdgeId edge = 0; edge < owners_.size(); ++edge) {
    if (covered[edge] || owners_[edge] == kNobody) continue;
    Candidate& owner = candidates_[owners_[edge]];
    owner.chosen = true;
    ++chosen_count_;
    for (const exec::EdgeId also_hit : owner.edges) covered[also_hit] = true;
  }
}

}  // namespace adarare::coverage
