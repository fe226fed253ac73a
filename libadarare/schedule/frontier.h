// Which seed havoc mutates next. The frontier first chooses a covered edge to get beyond, and then
// a seed that hits it. reachability.h says how much code lies behind each edge, and the strategy of
// the arm in force (strategy.h) bends the choice.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/corpus/component.h"
#include "libadarare/corpus/edges.h"
#include "libadarare/corpus/seeds.h"
#include "libadarare/schedule/reachability.h"
#include "libadarare/schedule/strategy.h"
#include "libadarare/support/random.h"

namespace adarare::schedule {

using exec::SeedId;

// Edges that no earlier seed had.
struct Novelty {
  uint32_t code = 0;      // in any context
  uint32_t contexts = 0;  // in this one
};

// What has gone into mutating one input.
struct Effort {
  uint64_t mutants = 0;
  double seconds = 0;

  void add(double run_seconds) {
    ++mutants;
    seconds += run_seconds;
  }

  // Whether so many more mutants may go into a batch that is to take `batch_seconds`. Any mutant of
  // an input that has had few may turn out to hang.
  bool affords(size_t more, double batch_seconds) const {
    constexpr size_t kOnTrust = 4;
    return more < kOnTrust + mutants &&
           static_cast<double>(more) * seconds <= batch_seconds * static_cast<double>(mutants);
  }

  static auto fields(auto& self) { return std::tie(self.mutants, self.seconds); }
};

// After n executions have reached an edge and shown nothing new behind it, the next has a chance of
// about 1/n. So an edge's weight is the code behind it over the effort already spent there.
class Frontier final : public corpus::Component {
 public:
  struct Pick {
    SeedId seed = 0;
    SeedId finder = 0;  // the seed that found the edge
    std::optional<EdgeId> edge;
  };

  // Without reachability scores, every edge counts as having as much behind it as the next.
  Frontier(std::optional<Reachability> reachability, const corpus::Seeds& seeds,
           const corpus::Edges& edges);

  // Takes note of a seed's own run. Of the seeds that hit an edge, the cheapest is preferred.
  Novelty add(SeedId seed, exec::Trace trace, double cost, Random& random);

  // The rest do not allocate. Weighs the edges again, as often as a hundredth of the time allows.
  void refresh_if_due(exec::Time now);

  // Never a seed that afl-fuzz has disabled. `offered` until a refresh has found a covered edge.
  Pick pick(SeedChoice choice, SeedId offered, Random& random);

  // A mutant was made for this pick. It counts even if it never got to the edge.
  void charge(const Pick& pick, double seconds);

  // All that has been charged to a seed.
  const Effort& effort(SeedId seed) const { return efforts_[seed]; }
  // The mean time of a mutant.
  double usual_seconds() const;

  void admit(SeedId /*seed*/) override { efforts_.resize(seeds_.size()); }
  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  struct Covered {
    EdgeId id = 0;
    uint32_t seeds = 0;  // how many hit it
    SeedId first = 0;
    SeedId cheapest = 0;
    SeedId any = 0;  // drawn evenly from them
    double cost = 0;
    double effort = 0;  // in usual executions

    // These are worked out again after a resume.
    bool has_seed = false;
    EdgeId original = 0;  // that it is a copy of
    double worth = 0;
    uint64_t hits_of_copies = 0;

    static auto fields(auto& self) {
      return std::tie(self.id, self.seeds, self.first, self.cheapest, self.any, self.cost,
                      self.effort);
    }
  };

  bool cover(EdgeId id);
  bool replace_unusable_seeds(Covered& edge) const;
  EdgeId original(EdgeId edge) const;
  size_t draw_place(Random& random) const;
  size_t draw_recent_place(Random& random) const;
  std::optional<SeedId> draw_neglected(Random& random) const;

  std::optional<Reachability> reachability_;
  const corpus::Seeds& seeds_;
  const corpus::Edges& edges_;
  std::vector<Covered> by_edge_;
  std::vector<EdgeId> covered_;          // in the order of discovery
  std::vector<double> running_weights_;  // of the first so many in covered_
  std::vector<Effort> efforts_;          // by seed
  Effort total_;
  bool has_grown_ = false;
  exec::Time next_refresh_;
};

}  // namespace adarare::schedule
