// Scores call sites, and turns the scores into the order that a policy clones in.
#pragma once

#include <vector>

#include "llvm-passes/cloning/call_graph.h"
#include "llvm-passes/cloning/options.h"

namespace adarare::cloning {

struct Score {
  // The sum over the site's objects of (n - n_o) / n, where the callee has n call sites and the
  // object may appear at n_o of them. It is high where the callee is handed objects that its other
  // callers never hand it, which suggests that it will behave differently there.
  double priority = 0;
  // The callee is called from so many functions that it is probably an error handler.
  bool demoted = false;
};

// One for each site.
std::vector<Score> score_sites(const CallGraph& graph, const points_to::Analysis& analysis);

// In the order of cloning. The last two are cloned only to fill the budget.
enum class Tier { kWanted, kZeroPriority, kDemoted };

struct Rank {
  Tier tier = Tier::kWanted;
  double urgency = 0;  // within a tier, the highest goes first
};

// One for each site.
std::vector<Rank> rank_sites(const CallGraph& graph, const std::vector<Score>& scores,
                             const Options& options);

}  // namespace adarare::cloning
