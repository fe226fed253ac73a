// Finds the coverage build of each harness in a campaign, and sets it up to run as that did.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libadarare/exec/target.h"
#include "tools/build/coverage_record.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/coverage/coverage.h"

namespace adarare::coverage {

struct Build {
  const campaign::Campaign* part;
  std::string name;
  exec::Target target;
  std::shared_ptr<const build::CoverageRecord> record;  // The same for builds from one script.
  std::vector<campaign::SavedInput> corpus;
};

// At least one. Throws Error, with the cure, if there is none or one is of other source than was
// fuzzed. A project's harness that has none, and lesser doubts, are added to `warnings`.
std::vector<Build> find_builds(const campaign::Campaign& campaign, const Options& options,
                               std::vector<std::string>& warnings);

}  // namespace adarare::coverage
