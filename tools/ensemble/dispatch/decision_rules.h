// What the loop and an audit of its log must work out in just the same way.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "libadarare/support/random.h"
#include "tools/ensemble/scheduling/scheduler.h"
#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {

// The campaign's running bounds on the raw reward.
class RewardScale {
 public:
  // Widens the bounds, and places the reward between them; 0 while they are equal.
  double normalise(double raw_reward) {
    lowest_ = std::min(lowest_, raw_reward);
    highest_ = std::max(highest_, raw_reward);
    return highest_ > lowest_ ? (raw_reward - lowest_) / (highest_ - lowest_) : 0;
  }

 private:
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = 0;
};

inline scheduling::Options options_of(const store::Run& run, uint64_t seed) {
  return {.name = run.scheduler,
          .engines = run.engines,
          .workers = run.workers,
          .turn_ms = run.turn_ms,
          .budget_ms = run.budget_ms,
          .ablation = run.ablation,
          .ridge = run.ridge > 0 ? std::optional(run.ridge) : std::nullopt,
          .seed = seed};
}

// Each decision has a stream of its own, so it can be made again without those that left no row.
inline Random random_for(uint64_t seed, uint64_t dispatch) {
  return Random(Random(Random(~seed).next() + dispatch).next());
}

inline std::vector<int64_t> running_counts(const std::vector<scheduling::EngineState>& states) {
  std::vector<int64_t> counts;
  counts.reserve(states.size());
  for (const auto& [available, running] : states) {
    counts.push_back(available ? static_cast<int64_t>(running) : store::kUnavailable);
  }
  return counts;
}

inline scheduling::Request request_for(int64_t now_ms, const std::vector<int64_t>& running) {
  scheduling::Request request{.now_ms = now_ms};
  for (const int64_t count : running) {
    request.engines.push_back({count >= 0, static_cast<size_t>(std::max<int64_t>(count, 0))});
  }
  return request;
}

}  // namespace adarare::dispatch
