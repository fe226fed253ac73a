// A feedback watches every execution, keeps part of the two tables up to date, and says what the
// execution was worth. New coverage is here; rarity.h, comparison_progress.h and minimal_cover.h
// have the rest. Together their signals are all that the controller learns of a window.
#pragma once

#include <algorithm>
#include <cstdint>

#include "libadarare/corpus/component.h"
#include "libadarare/corpus/edges.h"

namespace adarare::feedback {

using exec::Execution;
using exec::SeedId;

// Sums over one window.
struct Signals {
  uint64_t new_bits = 0;   // map entries that reached a new bucket
  uint64_t new_edges = 0;  // those of them that had never been hit
  double rarity_sum = 0;
  double rarity_weight = 0;
  double comparisons = 0;

  // One sampled execution, which stands for `weight` of them.
  void add_rarity(double rarity, uint64_t weight) {
    rarity_sum += rarity * static_cast<double>(weight);
    rarity_weight += static_cast<double>(weight);
  }

  // The gain of one run. Small ones are noise, and a few large ones must not swamp the rest.
  void add_comparisons(double gain) {
    constexpr double kLeastGain = 0.25;
    constexpr double kMostPerWindow = 8;
    if (gain >= kLeastGain) comparisons = std::min(comparisons + gain, kMostPerWindow);
  }
};

class Feedback : public corpus::Component {
 public:
  // Every execution that follows the dry run. It must not allocate.
  virtual void observe(const Execution& /*run*/, Signals& /*signals*/) {}

  // A run of a queue entry itself, whose trace is not empty: the one that found it, or a later one.
  // The entry may not be in the seed table yet.
  virtual void profile(std::optional<SeedId> /*seed*/, const Execution& /*run*/,
                       Signals& /*signals*/) {}
};

// afl-fuzz queues every input that has new coverage, so there is no need to scan the others.
class Coverage final : public Feedback {
 public:
  explicit Coverage(corpus::Edges& edges) : edges_(edges) {}

  void profile(std::optional<SeedId> /*seed*/, const Execution& run, Signals& signals) override {
    // A stock host cannot tell whether the counts of our calibration run are raw or bucketed.
    if (run.input.origin.maker == exec::kCalibration && run.counts == exec::Counts::kRaw) return;
    const uint64_t covered = edges_.covered();
    const uint64_t new_bits = edges_.merge(run.trace, run.counts);
    if (!run.input.origin.is_mutant()) return;
    signals.new_bits += new_bits;
    signals.new_edges += edges_.covered() - covered;
  }

 private:
  corpus::Edges& edges_;
};

}  // namespace adarare::feedback
