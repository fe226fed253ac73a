#include "libadarare/control/delegation.h"

#include <algorithm>
#include <cmath>

namespace adarare::control {
namespace {

constexpr double kTemperature = 1.2;
// Weighting by 1/pi makes up for the draws that the delegate lost; the clip bounds the variance.
constexpr double kLargestSharingWeight = 2;

}  // namespace

int best_by_record(const State& state, const Parameters& parameters, int limit, int excluded) {
  // The shared reward often gives two arms the very same record. Rounding must not decide between
  // them, or a log would not recompute on another machine.
  const double margin = parameters.shared_reward ? 1e-9 : 0;
  int best = excluded == 0 ? 1 : 0;
  for (int id = best + 1; id < limit; ++id) {
    if (id != excluded && state.arms[id].mean_reward() > state.arms[best].mean_reward() + margin)
      best = id;
  }
  return best;
}

Choice delegate(const State& state, const Parameters& parameters, Reason reason, double draw) {
  const int first = best_by_record(state, parameters, kKnobArms);
  const int second = best_by_record(state, parameters, kKnobArms, first);
  const double lead = state.arms[first].mean_reward() - state.arms[second].mean_reward();
  const double first_chance = 1 / (1 + std::exp(-lead / kTemperature));
  const double pi = draw < first_chance ? first_chance : 1 - first_chance;
  return {.arm = kDelegator,
          .effective_arm = draw < first_chance ? first : second,
          .pi = pi,
          .sharing_weight = std::min(1 / pi, kLargestSharingWeight),
          .reason = reason,
          .draw = draw};
}

}  // namespace adarare::control
