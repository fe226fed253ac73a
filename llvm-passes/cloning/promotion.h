#pragma once

#include "llvm-passes/cloning/call_graph.h"
#include "llvm-passes/points-to/points_to.h"

namespace adarare::cloning {

// Turns each indirect call with at most `most_targets` targets into direct calls, which can then be
// cloned for. Each is guarded by a test of the pointer and the indirect call stays as the last
// resort, so a mistake of the analysis cannot change behaviour. The guards take no more than
// `spare_edges` entries of the map.
Promotions promote_indirect_calls(llvm::Module& module, const points_to::Analysis& analysis,
                                  const Obstacles& obstacles, unsigned most_targets,
                                  uint64_t spare_edges);

}  // namespace adarare::cloning
