#include "libadarare/search/frontier.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace adarare::search {

Novelty Frontier::add(SeedId seed, exec::Trace trace, double cost, Random& random) {
  if (edges_.size() < trace.size()) edges_.resize(trace.size());
  Novelty novelty;
  exec::for_each_hit(trace, [&](EdgeId id, uint8_t) {
    Covered& edge = edges_[id];
    if (++edge.seeds == 1) {
      edge.first = seed;
      covered_.push_back(id);
      ++(!prospects_ || prospects_->cover(id) ? novelty.code : novelty.contexts);
      has_grown_ = true;
    }
    if (edge.seeds == 1 || cost < edge.cost) {
      edge.cheapest = seed;
      edge.cost = cost;
    }
    if (random.below(edge.seeds) == 0) edge.any = seed;
  });
  running_weights_.reserve(covered_.capacity());
  return novelty;
}

EdgeId Frontier::original(EdgeId edge) const {
  const EdgeId first = prospects_ ? prospects_->original(edge) : edge;
  return first < edges_.size() ? first : edge;
}

void Frontier::refresh(const coverage::EdgeHistory& history, const Corpus& corpus,
                       double usual_seconds) {
  // An edge with nothing behind it can still be the first step to a state that has.
  constexpr double kLeastProspect = 0.3;
  constexpr double kStartingEffort = 128;
  constexpr double kShareOfOtherContexts = 0.1;

  if (prospects_ && std::exchange(has_grown_, false)) prospects_->refresh();
  for (const EdgeId id : covered_) edges_[original(id)].hits_of_copies = 0;
  for (const EdgeId id : covered_) edges_[original(id)].hits_of_copies += history.hits(id);

  running_weights_.clear();
  double sum = 0;
  for (const EdgeId id : covered_) {
    const Covered& edge = edges_[id];
    const double prospect = kLeastProspect + (prospects_ ? std::sqrt(prospects_->behind(id)) : 0);
    const double effort =
        kStartingEffort + edge.effort + static_cast<double>(history.hits(id)) +
        kShareOfOtherContexts * static_cast<double>(edges_[original(id)].hits_of_copies);
    const CorpusEntry& seed = corpus[edge.cheapest];
    const double seconds = (seed.seconds + usual_seconds) / static_cast<double>(seed.mutants + 1);
    sum += prospect / (effort * seconds);
    running_weights_.push_back(sum);
  }
}

std::optional<Frontier::Pick> Frontier::pick(Random& random) const {
  constexpr double kShareOfCheapest = 0.7;
  if (running_weights_.empty()) return std::nullopt;
  const auto place = std::lower_bound(running_weights_.begin(), running_weights_.end() - 1,
                                      random.uniform() * running_weights_.back());
  const EdgeId id = covered_[place - running_weights_.begin()];
  const Covered& edge = edges_[id];
  return Pick{id, random.chance(kShareOfCheapest) ? edge.cheapest : edge.any, edge.first};
}

}  // namespace adarare::search
