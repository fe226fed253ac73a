// Keeps the edges, the seeds and their cover in step as the fuzzer's queue grows and is resumed.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libadarare/coverage/edge_history.h"
#include "libadarare/coverage/minimal_cover.h"
#include "libadarare/coverage/seeds.h"

namespace adarare::coverage {

struct SavedSeed {
  Seed seed;
  std::vector<exec::EdgeId> edges;  // only of a seed that the cover may need

  bool operator==(const SavedSeed&) const = default;
};

// Enough to go on without running the queue again, as a fast resume does.
struct SavedCoverage {
  std::vector<EdgeRecord> edges;
  std::vector<SavedSeed> seeds;

  bool operator==(const SavedCoverage&) const = default;
};

class Observer {
 public:
  explicit Observer(SavedCoverage saved = {});

  // Adds a queue entry, with whatever was saved of the same contents.
  SeedId add_seed(std::string_view name, std::string_view contents);

  // Takes note of the seed's own execution: its first rarity, and its claim to the cover.
  void profile_seed(SeedId id, exec::Trace trace);

  // The fuzzer trims a seed in place before it first mutates it.
  void start_turn(SeedId id, std::string_view contents);

  EdgeHistory& edges() { return edges_; }
  Seeds& seeds() { return seeds_; }
  MinimalCover& cover() { return cover_; }

  SavedCoverage save() const;

 private:
  EdgeHistory edges_;
  Seeds seeds_;
  MinimalCover cover_;
  std::unordered_map<uint64_t, SavedSeed> unclaimed_;
};

}  // namespace adarare::coverage
