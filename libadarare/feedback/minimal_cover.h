// A small set of seeds that together hit every known edge. It stands in for the favoured set of a
// host that does not report its own.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "libadarare/corpus/seeds.h"
#include "libadarare/feedback/feedback.h"

namespace adarare::feedback {

// Each edge belongs to the smallest seed that hits it. Only seeds that own an edge keep their list
// of edges, so memory is bounded by the map rather than by the queue.
class MinimalCover final : public Feedback {
 public:
  // It holds each seed's list of edges, which is empty unless the seed owns one.
  static constexpr SectionId kSection = {"cover", 1};

  explicit MinimalCover(const corpus::Seeds& seeds) : seeds_(seeds) {}

  void profile(std::optional<SeedId> seed, const Execution& run, Signals& signals) override;

  // These two rebuild the cover if a new seed has changed it.
  bool contains(SeedId seed);
  size_t size();

  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  static constexpr SeedId kNobody = std::numeric_limits<SeedId>::max();

  struct Candidate {
    uint64_t size = 0;
    size_t edges_owned = 0;
    bool was_offered = false;
    bool chosen = false;
    std::vector<exec::EdgeId> edges;
  };

  bool was_offered(SeedId seed) const;
  void offer(SeedId seed, std::vector<exec::EdgeId> edges);
  void rebuild_if_stale();

  const corpus::Seeds& seeds_;
  std::vector<Candidate> candidates_;
  std::vector<SeedId> owners_;
  size_t chosen_count_ = 0;
  bool stale_ = false;
};

}  // namespace adarare::feedback
