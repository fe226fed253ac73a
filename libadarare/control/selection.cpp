#include "libadarare/control/selection.h"

#include <algorithm>

#include "libadarare/control/delegation.h"

namespace adarare::control {
namespace {

int least_chosen(const State& state, int limit) {
  const auto* least = std::min_element(
      state.arms.begin(), state.arms.begin() + limit,
      [](const ArmRecord& a, const ArmRecord& b) { return a.windows < b.windows; });
  return static_cast<int>(least - state.arms.begin());
}

bool revisit_is_due(const State& state, const Parameters& parameters) {
  return state.windows_without_bits >= kStallWindows &&
         (state.last_revisit_sec == 0 ||
          state.clock_sec - state.last_revisit_sec >= parameters.revisit_sec);
}

int best_by_score(const State& state, const Scores& scores, int limit) {
  const double top = *std::max_element(scores.score.begin(), scores.score.begin() + limit);
  int best = -1;
  for (int id = 0; id < limit; ++id) {
    if (top - scores.score[id] > kTieMargin) continue;
    if (best < 0 || state.arms[id].bits_rate > state.arms[best].bits_rate) best = id;
  }
  return best;
}

Choice choose_by_model(const State& state, const Scores& scores, const Parameters& parameters,
                       double draw) {
  const auto choice = [&](int arm, Reason reason) {
    if (arm == kDelegator) return delegate(state, parameters, reason, draw);
    return Choice{.arm = arm, .effective_arm = arm, .reason = reason};
  };
  const int limit = parameters.arms_in_play();
  const int newcomer = least_chosen(state, limit);
  if (state.arms[newcomer].windows < parameters.warmup_pulls) {
    return choice(newcomer, Reason::kWarmup);
  }
  if (revisit_is_due(state, parameters)) {
    return choice(best_by_record(state, parameters, limit, state.running.arm), Reason::kRevisit);
  }
  return choice(best_by_score(state, scores, limit), Reason::kScore);
}

Choice by_policy(int arm, double draw = 0) {
  return {.arm = arm, .effective_arm = arm, .reason = Reason::kPolicy, .draw = draw};
}

}  // namespace

Choice choose(const State& state, const Scores& scores, const Parameters& parameters, double draw) {
  switch (parameters.policy) {
    case Policy::kRandom:
      return by_policy(static_cast<int>(draw * kKnobArms), draw);
    case Policy::kRoundRobin:
      return by_policy(state.windows == 0 ? 0 : (state.running.effective_arm + 1) % kKnobArms);
    case Policy::kStatic:
      return by_policy(parameters.static_arm);
    default:
      return choose_by_model(state, scores, parameters, draw);
  }
}

bool may_choose(const Parameters& parameters, int arm) {
  return parameters.policy == Policy::kStatic ? arm == parameters.static_arm
                                              : arm < parameters.arms_in_play();
}

}  // namespace adarare::control
