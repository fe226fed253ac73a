#pragma once

#include <vector>

#include "llvm-passes/cloning/plan.h"

namespace adarare::cloning {

// Makes the plan's copies and redirects their sites. Returns the new functions.
std::vector<llvm::Function*> apply_plan(const CallGraph& graph, const std::vector<Score>& scores,
                                        const Plan& plan);

}  // namespace adarare::cloning
