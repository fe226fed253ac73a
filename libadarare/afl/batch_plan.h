// Whether this campaign can have batches, and how our copy of the target must then be run.
#pragma once

#include <optional>

#include "libadarare/afl/invocation.h"
#include "libadarare/exec/batch_worker.h"

namespace adarare::afl {

struct BatchPlan {
  exec::BatchTarget target;
  std::optional<exec::Duration> time_limit;  // -V
};

// Meaningful only after the dry run. Throws Error, with only the cause, if afl-fuzz must run every
// input itself. `host_counts_batches` says whether afl-fuzz's total of executions will include
// them.
BatchPlan plan_batches(const Invocation& invocation, bool host_counts_batches);

// afl-fuzz leaves its own copy of the target and its shared memory behind when it is killed. The
// first call must come before it starts the target, and the second after.
void tether_target();
void tether_shared_memory();

}  // namespace adarare::afl
