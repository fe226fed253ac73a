// Prepares the flow-sensitive stage from the results of the first, which tell it what each access
// may touch and what each call may reach.

#pragma once

#include <optional>

#include "llvm-passes/points-to/solver.h"

namespace adarare::points_to {

// Nothing if the budget runs out.
std::optional<Versions> make_versions(const Program& program, Solver& andersen, Budget& budget);

}  // namespace adarare::points_to
