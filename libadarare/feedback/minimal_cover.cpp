#include "libadarare/feedback/minimal_cover.h"

#include <utility>

#include "libadarare/support/limits.h"

namespace adarare::feedback {

void MinimalCover::profile(std::optional<SeedId> seed, const Execution& run, Signals& /*signals*/) {
  if (seed && !was_offered(*seed)) offer(*seed, exec::hit_edges(run.trace));
}

bool MinimalCover::was_offered(SeedId seed) const {
  return seed < candidates_.size() && candidates_[seed].was_offered;
}

void MinimalCover::offer(SeedId seed, std::vector<exec::EdgeId> edges) {
  if (seed >= candidates_.size()) candidates_.resize(size_t{seed} + 1);
  Candidate& candidate = candidates_[seed];
  candidate.was_offered = true;
  candidate.size = seeds_[seed].size;
  for (const exec::EdgeId edge : edges) {
    if (edge >= owners_.size()) owners_.resize(size_t{edge} + 1, kNobody);
    if (owners_[edge] != kNobody) {
      Candidate& owner = candidates_[owners_[edge]];
      if (owner.size <= candidate.size) continue;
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

void MinimalCover::save(Sections& sections) const {
  std::vector<std::vector<exec::EdgeId>> lists;
  lists.reserve(candidates_.size());
  for (const Candidate& candidate : candidates_) lists.push_back(candidate.edges);
  sections.put(kSection, lists);
}

bool MinimalCover::restore(const Sections& sections) {
  std::vector<std::vector<exec::EdgeId>> lists;
  if (!sections.get(kSection, lists)) return false;
  kSection.require(lists.size() <= seeds_.size());
  for (const auto& list : lists) {
    for (const exec::EdgeId edge : list) kSection.require(edge < kLargestMap);
  }
  for (SeedId seed = 0; seed < lists.size(); ++seed) {
    if (seeds_[seed].is_usable() && !was_offered(seed)) offer(seed, std::move(lists[seed]));
  }
  return true;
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

}  // namespace adarare::feedback
