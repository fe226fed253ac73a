// The replay before fuzzing. Fork servers run a harness's reproducers, seeds and corpus on the
// program and on its sanitized builds. They only pick out suspects: triage judges those later.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "tools/results/gate/gate.h"
#include "tools/results/gate/outcome.h"
#include "tools/results/triage/kept.h"

namespace adarare::gate {

struct Precheck {
  // As this command will run the harness. Nothing if it cannot be run.
  std::optional<campaign::Conditions> conditions;
  std::vector<triage::FailingInput> suspects;
  // It has a main() of its own, and no input made a difference to it.
  bool may_ignore_input = false;
};

// `known` are the folder's bugs. What goes wrong is added to `outcome`, not thrown. Threads may
// call it for different harnesses.
Precheck precheck(const Options& options, const std::filesystem::path& out,
                  const harness::Request& request, const std::vector<triage::Bug>& known,
                  HarnessOutcome& outcome);

// The campaign in the folder, if there is one.
std::optional<campaign::Campaign> campaign_in(const std::filesystem::path& folder);

}  // namespace adarare::gate
