#include "libadarare/control/scores.h"

#include <algorithm>

namespace adarare::control {
namespace {

constexpr double kLargestScore = 5;
// Neither slowness nor idleness may rule an arm out, or it could never show that it has recovered.
constexpr double kLeastGuardFactor = 0.8;

double exploration_factor(uint64_t windows_without_bits) {
  const double stalled = static_cast<double>(windows_without_bits) / kStallWindows - 1;
  return 1 + 0.35 * std::clamp(stalled, 0.0, 1.0);
}

double slow_factor(const ArmRecord& arm, double thrpt_ref) {
  constexpr double kSlowShare = 0.7;
  if (arm.windows == 0 || arm.last_throughput >= kSlowShare * thrpt_ref) return 1;
  const double share = arm.last_throughput / thrpt_ref;
  return std::max(kLeastGuardFactor, 1 - 0.35 * (1 - share / kSlowShare));
}

double idle_factor(const ArmRecord& arm) {
  constexpr double kIdlenessForgiven = 3;
  const double excess = static_cast<double>(arm.idleness) - kIdlenessForgiven;
  return std::clamp(1 - 0.05 * excess, kLeastGuardFactor, 1.0);
}

}  // namespace

Scores score_arms(const State& state, const Parameters& parameters) {
  const Context x = visible_context(state.context, parameters);
  const double optimism = parameters.alpha * exploration_factor(state.windows_without_bits);
  Scores scores;
  for (int id = 0; id < kArms; ++id) {
    const ArmRecord& arm = state.arms[id];
    const auto [mean, width] = learn::RidgeFit(arm.sums, parameters.ridge).predict(x);
    scores.mean[id] = mean;
    scores.width[id] = width;
    scores.score[id] = std::clamp(mean + optimism * width, 0.0, kLargestScore) *
                       slow_factor(arm, state.baseline.thrpt_ref) * idle_factor(arm);
  }
  if (!parameters.delegation) scores.score[kDelegator] = 0;
  return scores;
}

}  // namespace adarare::control
