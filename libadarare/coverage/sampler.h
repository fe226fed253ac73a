// Picks the executions whose maps are scanned for rarity, so that scanning takes a fixed small
// share of the time whatever the map's size and the target's speed.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "libadarare/support/random.h"

namespace adarare::coverage {

// It counts executions rather than time, which would favour slow inputs, and its gaps are random,
// since a fixed one could fall in step with a stage.
class Sampler {
 public:
  using Seconds = std::chrono::duration<double>;

  static constexpr double kShareOfTime = 0.002;
  static constexpr double kLongestMeanGap = 1024;

  explicit Sampler(uint64_t seed) : random_(seed) {}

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
    const double mean_gap = std::clamp(affordable, 1.0, kLongestMeanGap);
    gap_ = 1 + random_.round(2 * (mean_gap - 1) * random_.uniform());
    since_scan_ = 0;
  }

 private:
  Random random_;
  uint64_t since_scan_ = 0;
  uint64_t gap_ = 1;
  double scan_sec_ = 0;
  double execution_sec_ = 0;
};

}  // namespace adarare::coverage
