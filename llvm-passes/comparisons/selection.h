#pragma once

#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/points-to/sanitizers.h"

namespace adarare::comparisons {

// Every site costs a test in every run. This refuses those that are not the program's own, that
// cannot depend on its input, or that random changes to the input pass with ease.
bool is_worth_recording(const Site& site, const points_to::Sanitizers& sanitizers);

}  // namespace adarare::comparisons
