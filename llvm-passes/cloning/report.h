// ADARARE_CS_REPORT. docs/compiler.md lists the keys.
#pragma once

#include <system_error>

#include "llvm-passes/cloning/plan.h"

namespace adarare::cloning {

struct Report {
  const Options& options;
  const points_to::Analysis& analysis;
  const CallGraph& graph;
  const std::vector<Score>& scores;
  const Plan& plan;
  uint64_t budget;
  uint64_t edges_before;
  size_t clones;
};

// Parallel links may share one path: whoever reads it sees the whole report of one of them.
std::error_code write_report(const Report& report);

}  // namespace adarare::cloning
