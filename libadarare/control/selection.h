// The rules that pick the next arm.
#pragma once

#include "libadarare/control/parameters.h"
#include "libadarare/control/scores.h"
#include "libadarare/control/state.h"

namespace adarare::control {

// Scores this close to the best count as equal to it.
constexpr double kTieMargin = 0.015;

// `draw` is uniform in [0, 1), and is the only randomness.
Choice choose(const State& state, const Scores& scores, const Parameters& parameters, double draw);

// Whether the policy could ever choose the arm.
bool may_choose(const Parameters& parameters, int arm);

}  // namespace adarare::control
