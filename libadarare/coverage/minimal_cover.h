// A small set of seeds that together hit every known edge. It stands in for the favoured set of a
// host that does not report its own.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "libadarare/coverage/seeds.h"
#include "libadarare/exec/trace.h"

namespace adarare::coverage {

// Each edge belongs to the smallest seed that hits it. Only seeds that own an edge keep their list
// of edges, so memory is bounded by the map rather than by the queue.
class MinimalCover {
 public:
  // A seed's second offer is ignored while it owns anything.
  void offer(SeedId seed, uint64_t size, std::vector<exec::EdgeId> edges);

  // These two rebuild the cover if an offer has changed it.
  bool contains(SeedId seed);
  size_t size();

  // Empty unless the seed owns an edge.
  std::vector<exec::EdgeId> edges_of(SeedId seed) const;

 private:
  static constexpr SeedId kNobody = std::numeric_limits<SeedId>::max();

  struct Candidate {
    uint64_t size = 0;
    size_t edges_owned = 0;
    bool chosen = false;
    std::vector<exec::EdgeId> edges;
  };

  void rebuild_if_stale();

  std::vector<Candidate> candidates_;
  std::vector<SeedId> owners_;
  size_t chosen_count_ = 0;
  bool stale_ = false;
};

}  // namespace adarare::coverage
