#pragma once

#include "tools/ensemble/dispatch/coverage_tracker.h"
#include "tools/ensemble/ensemble.h"
#include "tools/ensemble/scheduling/scheduler.h"

namespace adarare::ensemble {

// Throws Error for a value that is out of range or a name that is unknown. Touches no file.
void check_options(const Options& options);

int64_t milliseconds_in(double seconds);
dispatch::RewardRule reward_rule(const Options& options);
scheduling::Options scheduler_options(const Options& options);

}  // namespace adarare::ensemble
