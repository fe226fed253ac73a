// How rarely the edges of an execution have been hit before. It also keeps the hit counts that the
// frontier weighs edges by.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include "libadarare/corpus/seeds.h"
#include "libadarare/feedback/feedback.h"
#include "libadarare/support/random.h"

namespace adarare::feedback {

// Picks the executions whose maps are scanned, so that scanning takes a fixed small share of the
// time whatever the map's size and the target's speed. It counts executions rather than time, which
// would favour slow inputs, and its gaps are random, since a fixed one could fall in step with a
// stage.
class Sampler {
 public:
  using Seconds = std::chrono::duration<double>;

  static constexpr double kShareOfTime = 0.002;
  static constexpr double kLongestMeanGap = 1024;

  // `least_mean_gap` is for a clock by which a scan takes no time.
  explicit Sampler(uint64_t seed, double least_mean_gap = 1)
      : random_(seed), least_mean_gap_(least_mean_gap) {}

  // Counts an execution. Returns how many it would stand for if it is due for a scan, else 0. One
  // that is due and cannot be scanned passes its turn to the next.
  uint64_t count_execution() { return ++since_scan_ >= gap_ ? since_scan_ : 0; }

  // Reports a scan: how long it took, and how long it had been since the one before.
  void scanned(Seconds cost, Seconds since_last) {
    constexpr double kRate = 0.05;
    scan_sec_ += kRate * (cost.count() - scan_sec_);
    execution_sec_ +=
        kRate * (since_last.count() / static_cast<double>(since_scan_) - execution_sec_);
    const double affordable = execution_sec_ > 0 ? scan_sec_ / kShareOfTime / execution_sec_ : 1;
    const double mean_gap = std::clamp(affordable, least_mean_gap_, kLongestMeanGap);
    gap_ = 1 + random_.round(2 * (mean_gap - 1) * random_.uniform());
    since_scan_ = 0;
  }

 private:
  Random random_;
  double least_mean_gap_;
  uint64_t since_scan_ = 0;
  uint64_t gap_ = 1;
  double scan_sec_ = 0;
  double execution_sec_ = 0;
};

class Rarity final : public Feedback {
 public:
  // All three must outlive it. The executor is only asked for the time.
  Rarity(corpus::Seeds& seeds, corpus::Edges& edges, const exec::Executor& executor,
         Sampler sampler)
      : seeds_(seeds), edges_(edges), executor_(executor), sampler_(sampler) {}

  void observe(const Execution& run, Signals& signals) override {
    const exec::Origin& origin = run.input.origin;
    const uint64_t weight = sampler_.count_execution();
    if (weight == 0 || run.trace.empty() || origin.kind != exec::Origin::kFresh) return;
    const double rarity = edges_.measure_rarity(run.trace, weight);
    signals.add_rarity(rarity, weight);
    if (origin.seed) seeds_[*origin.seed].add_rarity(rarity);
    sampler_.scanned(executor_.now() - run.end, run.end - last_scan_.value_or(run.end - run.time));
    last_scan_ = run.end;
  }

  void profile(std::optional<SeedId> seed, const Execution& run, Signals& /*signals*/) override {
    if (!seed || seeds_[*seed].rarity_samples > 0) return;
    seeds_[*seed].add_rarity(edges_.measure_rarity(run.trace, 0));
  }

 private:
  corpus::Seeds& seeds_;
  corpus::Edges& edges_;
  const exec::Executor& executor_;
  Sampler sampler_;
  std::optional<exec::Time> last_scan_;
};

}  // namespace adarare::feedback
