// A6 runs one of the two arms with the best record, and shares what it learns with that arm.
#pragma once

#include "libadarare/control/parameters.h"
#include "libadarare/control/state.h"

namespace adarare::control {

// Of the ids below `limit` other than `excluded`, the one with the best mean reward; the lowest on
// a tie.
int best_by_record(const State& state, const Parameters& parameters, int limit, int excluded = -1);

// `draw` is uniform in [0, 1).
Choice delegate(const State& state, const Parameters& parameters, Reason reason, double draw);

}  // namespace adarare::control
