#include "libadarare/schedule/frontier.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "libadarare/support/limits.h"

namespace adarare::schedule {
namespace {

constexpr SectionId kFrontierSection = {"frontier", 1};

// An index below `size`. The last ten are about as likely as the ninety before them, and so on.
size_t draw_late(size_t size, Random& random) {
  const auto age = static_cast<size_t>(std::pow(static_cast<double>(size + 1), random.uniform()));
  return size - std::min(age, size);
}

}  // namespace

Frontier::Frontier(std::optional<Reachability> reachability, const corpus::Seeds& seeds,
                   const corpus::Edges& edges)
    : reachability_(std::move(reachability)), seeds_(seeds), edges_(edges) {}

Novelty Frontier::add(SeedId seed, exec::Trace trace, double cost, Random& random) {
  if (by_edge_.size() < trace.size()) by_edge_.resize(trace.size());
  Novelty novelty;
  exec::for_each_hit(trace, [&](EdgeId id, uint8_t) {
    Covered& edge = by_edge_[id];
    if (++edge.seeds == 1) {
      edge.id = id;
      edge.first = seed;
      ++(cover(id) ? novelty.code : novelty.contexts);
    }
    if (edge.seeds == 1 || cost < edge.cost) {
      edge.has_seed = true;
      edge.cheapest = seed;
      edge.cost = cost;
    }
    if (random.below(edge.seeds) == 0) edge.any = seed;
  });
  return novelty;
}

// Returns whether the edge is new code, rather than known code in a new context.
bool Frontier::cover(EdgeId id) {
  covered_.push_back(id);
  running_weights_.reserve(covered_.capacity());
  has_grown_ = true;
  return !reachability_ || reachability_->cover(id);
}

EdgeId Frontier::original(EdgeId edge) const {
  const EdgeId first = reachability_ ? reachability_->original(edge) : edge;
  return first < by_edge_.size() ? first : edge;
}

// Returns false if afl-fuzz has disabled or lost all of the edge's seeds. The edge then has no
// weight until another seed hits it.
bool Frontier::replace_unusable_seeds(Covered& edge) const {
  const std::array seeds = {&edge.cheapest, &edge.any, &edge.first};
  const auto is_usable = [&](const SeedId* seed) { return seeds_[*seed].is_usable(); };
  if (!is_usable(&edge.cheapest)) edge.cost = std::numeric_limits<double>::infinity();
  const auto* usable = std::ranges::find_if(seeds, is_usable);
  edge.has_seed = usable != seeds.end();
  for (SeedId* seed : seeds) {
    if (edge.has_seed && !is_usable(seed)) *seed = **usable;
  }
  return edge.has_seed;
}

void Frontier::refresh_if_due(exec::Time now) {
  // An edge with nothing behind it can still be the first step to a state that has.
  constexpr double kLeastWorth = 0.3;
  // Keeps a new edge from taking all the time for its first few bursts.
  constexpr double kStartingEffort = 128;
  // A copy of a well-trodden edge in a new context is not as new as its own hits suggest.
  constexpr double kShareOfOtherContexts = 0.1;

  if (now < next_refresh_) return;
  next_refresh_ = now + std::chrono::microseconds(1000 + 4 * covered_.size() + by_edge_.size());
  if (std::exchange(has_grown_, false)) {
    if (reachability_) reachability_->refresh();
    for (const EdgeId id : covered_) {
      by_edge_[id].original = original(id);
      by_edge_[id].worth = kLeastWorth + (reachability_ ? std::sqrt(reachability_->score(id)) : 0);
    }
  }
  for (const EdgeId id : covered_) by_edge_[by_edge_[id].original].hits_of_copies = 0;
  for (const EdgeId id : covered_)
    by_edge_[by_edge_[id].original].hits_of_copies += edges_.hits(id);

  running_weights_.clear();
  const double usual = usual_seconds();
  double sum = 0;
  for (const EdgeId id : covered_) {
    const Covered& edge = by_edge_[id];
    if (edge.has_seed) {
      const double effort =
          kStartingEffort + edge.effort + static_cast<double>(edges_.hits(id)) +
          kShareOfOtherContexts * static_cast<double>(by_edge_[edge.original].hits_of_copies);
      const Effort& seed = efforts_[edge.cheapest];
      const double seconds = (seed.seconds + usual) / static_cast<double>(seed.mutants + 1);
      sum += edge.worth / (effort * seconds);
    }
    running_weights_.push_back(sum);
  }
}

size_t Frontier::draw_place(Random& random) const {
  return std::lower_bound(running_weights_.begin(), running_weights_.end() - 1,
                          random.uniform() * running_weights_.back()) -
         running_weights_.begin();
}

// A long path that every mutant takes has so many edges that together they outweigh one new edge
// at its end. Among the latest edges alone, the new one stands out.
size_t Frontier::draw_recent_place(Random& random) const {
  constexpr int kCandidates = 4;
  const auto weight = [&](size_t place) {
    return running_weights_[place] - (place > 0 ? running_weights_[place - 1] : 0);
  };
  size_t best = draw_late(running_weights_.size(), random);
  for (int i = 1; i < kCandidates; ++i) {
    const size_t place = draw_late(running_weights_.size(), random);
    if (weight(place) > weight(best)) best = place;
  }
  return best;
}

// A seed that only adds a hit count owns no edge, so the frontier hardly ever picks it. Yet it may
// be one step of a counter towards a state that has code of its own.
std::optional<SeedId> Frontier::draw_neglected(Random& random) const {
  constexpr int kCandidates = 2;
  std::optional<SeedId> best;
  for (int i = 0; i < kCandidates; ++i) {
    const SeedId seed = draw_late(efforts_.size(), random);
    if (!seeds_[seed].is_usable()) continue;
    if (!best || efforts_[seed].seconds < efforts_[*best].seconds) best = seed;
  }
  return best;
}

// The other choices keep the better of two draws, or take only half of the picks. So each leans its
// own way, and none leaves the frontier altogether.
Frontier::Pick Frontier::pick(SeedChoice choice, SeedId offered, Random& random) {
  // The cheapest seed is the quickest way to the edge, and the others bring variety.
  constexpr double kShareOfCheapest = 0.7;
  if (running_weights_.empty()) return {offered, offered};
  if (choice == SeedChoice::kNeglected && random.chance(0.5)) {
    if (const auto seed = draw_neglected(random)) return {*seed, *seed};
  }
  const bool is_recent = choice == SeedChoice::kRecent && random.chance(0.5);
  Covered* edge = &by_edge_[covered_[is_recent ? draw_recent_place(random) : draw_place(random)]];
  if (choice == SeedChoice::kFast) {
    Covered* rival = &by_edge_[covered_[draw_place(random)]];
    if (rival->cost < edge->cost) edge = rival;
  }
  if (!replace_unusable_seeds(*edge)) return {offered, offered};
  const bool is_cheapest = choice == SeedChoice::kFast || random.chance(kShareOfCheapest);
  return {is_cheapest ? edge->cheapest : edge->any, edge->first, edge->id};
}

void Frontier::charge(const Pick& pick, double seconds) {
  total_.add(seconds);
  efforts_[pick.seed].add(seconds);
  if (pick.edge) by_edge_[*pick.edge].effort += seconds / usual_seconds();
}

double Frontier::usual_seconds() const {
  constexpr double kFirstGuess = 1e-4;
  return (total_.seconds + kFirstGuess) / static_cast<double>(total_.mutants + 1);
}

void Frontier::save(Sections& sections) const {
  std::vector<Covered> rows;
  rows.reserve(covered_.size());
  for (const EdgeId id : covered_) rows.push_back(by_edge_[id]);
  sections.put(kFrontierSection, rows, efforts_, total_);
}

bool Frontier::restore(const Sections& sections) {
  std::vector<Covered> rows;
  std::vector<Effort> efforts;
  Effort total;
  if (!sections.get(kFrontierSection, rows, efforts, total)) return false;
  for (const Covered& row : rows) {
    kFrontierSection.require(row.id < kLargestMap &&
                             std::max({row.first, row.cheapest, row.any}) < seeds_.size());
  }
  for (const Covered& row : rows) {
    if (by_edge_.size() <= row.id) by_edge_.resize(size_t{row.id} + 1);
    replace_unusable_seeds(by_edge_[row.id] = row);
    cover(row.id);
  }
  efforts_ = std::move(efforts);
  efforts_.resize(seeds_.size());
  total_ = total;
  return true;
}

}  // namespace adarare::schedule
