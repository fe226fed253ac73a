// Groups replayed crashes into bugs.
#pragma once

#include <vector>

#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/triage/replay.h"
#include "tools/results/triage/stored.h"
#include "tools/results/triage/symbols.h"

namespace adarare::triage {

struct Replayed {
  campaign::SavedInput input;
  const Outcome* outcome;  // shared by inputs with the same bytes
};

// Two crashes are one bug if their faults agree, and so do their innermost `frames` own frames.
Findings group_crashes(std::vector<Replayed> crashes, const Symbols& symbols, size_t frames,
                       const exec::Target& target);

}  // namespace adarare::triage
