// Chooses the seed to mutate, by first choosing an edge to get beyond.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/coverage/edge_history.h"
#include "libadarare/search/corpus.h"
#include "libadarare/search/prospects.h"
#include "libadarare/support/random.h"

namespace adarare::search {

// Edges that no earlier seed had.
struct Novelty {
  uint32_t code = 0;      // in any context
  uint32_t contexts = 0;  // in this one
};

// After n executions have reached an edge and shown nothing new behind it, the next has a chance of
// about 1/n. So an edge's weight is the code behind it over the effort already spent there.
class Frontier {
 public:
  struct Pick {
    EdgeId edge = 0;
    SeedId seed = 0;
    SeedId first = 0;  // the seed that found the edge
  };

  // Without prospects, every edge counts as having as much behind it as the next.
  explicit Frontier(std::optional<Prospects> prospects) : prospects_(std::move(prospects)) {}

  // Takes note of a seed's own run. Of the seeds that hit an edge, the cheapest is preferred.
  Novelty add(SeedId seed, exec::Trace trace, double cost, Random& random);

  // Neither of these allocates.
  void refresh(const coverage::EdgeHistory& history, const Corpus& corpus, double usual_seconds);
  // Nothing until a refresh has found a covered edge.
  std::optional<Pick> pick(Random& random) const;

  // Refreshes this far apart take about a hundredth of the time.
  std::chrono::microseconds refresh_interval() const {
    return std::chrono::microseconds(1000 + 4 * covered_.size() + edges_.size());
  }

  // Mutants were made for this edge, in the time of this many usual executions. They count even
  // if they never got there.
  void charge(EdgeId edge, double executions) { edges_[edge].effort += executions; }

 private:
  struct Covered {
    uint32_t seeds = 0;  // how many hit it
    SeedId first = 0;
    SeedId cheapest = 0;
    SeedId any = 0;  // drawn evenly from them
    double cost = 0;
    double effort = 0;
    uint64_t hits_of_copies = 0;
  };

  EdgeId original(EdgeId edge) const;

  std::optional<Prospects> prospects_;
  std::vector<Covered> edges_;  // by edge
  std::vector<EdgeId> covered_;
  std::vector<double> running_weights_;  // of the first so many in covered_
  bool has_grown_ = false;
};

}  // namespace adarare::search
