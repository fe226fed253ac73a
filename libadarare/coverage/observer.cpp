#include "libadarare/coverage/observer.h"

#include <utility>

#include "libadarare/support/hash.h"

namespace adarare::coverage {

Observer::Observer(SavedCoverage saved) : edges_(saved.edges) {
  for (SavedSeed& entry : saved.seeds) {
    const uint64_t content = entry.seed.content;
    unclaimed_.emplace(content, std::move(entry));
  }
}

SeedId Observer::add_seed(std::string_view name, std::string_view contents) {
  const uint64_t content = hash_bytes(contents);
  auto saved = unclaimed_.extract(content);
  if (saved.empty()) return seeds_.add(name, {.content = content, .size = contents.size()});
  const SeedId id = seeds_.add(name, saved.mapped().seed);
  cover_.offer(id, contents.size(), std::move(saved.mapped().edges));
  return id;
}

void Observer::profile_seed(SeedId id, exec::Trace trace) {
  Seed& seed = seeds_[id];
  if (seed.rarity_samples > 0) return;
  seed.add_rarity(edges_.measure_rarity(trace, 0));
  cover_.offer(id, seed.size, exec::hit_edges(trace));
}

void Observer::start_turn(SeedId id, std::string_view contents) {
  Seed& seed = seeds_[id];
  seed.fuzzed = true;
  if (seed.size == contents.size()) return;
  seed.size = contents.size();
  seed.content = hash_bytes(contents);
}

SavedCoverage Observer::save() const {
  SavedCoverage saved{.edges = edges_.records()};
  saved.seeds.reserve(seeds_.size());
  for (SeedId id = 0; id < seeds_.size(); ++id) {
    saved.seeds.push_back({seeds_[id], cover_.edges_of(id)});
  }
  return saved;
}

}  // namespace adarare::coverage
