// Chooses the clones, and makes them. Choosing works on the call graph's records and touches no IR.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "llvm-passes/cloning/call_graph.h"
#include "llvm-passes/cloning/priority.h"

namespace adarare::cloning {

inline constexpr uint32_t kInOriginal = std::numeric_limits<uint32_t>::max();

// A copy of a site's callee group, which only that site will call. The copy's own calls go to
// originals, unless later copies take them over.
struct Copy {
  uint32_t site = 0;
  uint32_t parent = kInOriginal;  // the earlier copy that holds the site
};

struct Outcome {
  uint32_t copies = 0;      // made for this site, be it in the original caller or in a clone
  std::string_view reason;  // why there are none, as the report words it
};

struct Plan {
  std::vector<Copy> copies;
  std::vector<Outcome> outcomes;  // one for each site
  uint64_t edges = 0;             // of the whole program, with the copies
};

Plan make_plan(const CallGraph& graph, const std::vector<Rank>& ranks, const Options& options,
               uint64_t budget);

// Makes the plan's copies and redirects their sites. Returns the new functions.
std::vector<llvm::Function*> apply_plan(const CallGraph& graph, const std::vector<Score>& scores,
                                        const Plan& plan);

}  // namespace adarare::cloning
