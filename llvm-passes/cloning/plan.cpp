#include "llvm-passes/cloning/plan.h"

#include <queue>
#include <tuple>

namespace adarare::cloning {
namespace {

struct Candidate {
  Rank rank;
  uint64_t arrival = 0;
  Copy copy;

  // Whether this goes after the other. Ties go to the one that has waited longer, which favours
  // short contexts and does not depend on any address.
  bool operator<(const Candidate& other) const {
    return std::tuple(rank.tier, -rank.urgency, arrival) >
           std::tuple(other.rank.tier, -other.rank.urgency, other.arrival);
  }
};

class Planner {
 public:
  Planner(const CallGraph& graph, const std::vector<Rank>& ranks, const Options& options,
          uint64_t budget)
      : graph_(graph), ranks_(ranks), options_(options), budget_(budget) {
    plan_.edges = graph.edges;
    plan_.outcomes.resize(graph.sites.size());
    for (const Group& group : graph.groups)
      uses_.push_back(group.incoming + (group.escapes ? 1 : 0));
  }

  Plan run() && {
    for (uint32_t site = 0; site < graph_.sites.size(); ++site) offer({site, kInOriginal});
    while (!queue_.empty()) {
      const Copy best = queue_.top().copy;
      queue_.pop();
      consider(best);
    }
    return std::move(plan_);
  }

 private:
  // The reasons that hold however the rest of the plan turns out.
  std::string_view reason_to_ignore(uint32_t index) const {
    const Site& site = graph_.sites[index];
    if (options_.policy == Policy::kOff) return "policy_off";
    if (!graph_.groups[site.to].obstacle.empty()) return graph_.groups[site.to].obstacle;
    if (site.is_recursive()) return "recursive";
    if (options_.fill || ranks_[index].tier == Tier::kWanted) return {};
    return ranks_[index].tier == Tier::kDemoted ? "demoted" : "zero_priority";
  }

  void offer(Copy copy) {
    const std::string_view reason = reason_to_ignore(copy.site);
    if (reason.empty()) {
      queue_.push({ranks_[copy.site], arrivals_++, copy});
    } else {
      plan_.outcomes[copy.site].reason = reason;
    }
  }

  void consider(Copy copy) {
    const uint32_t callee = graph_.sites[copy.site].to;
    const Group& group = graph_.groups[callee];
    Outcome& outcome = plan_.outcomes[copy.site];
    // The last user has the original to itself. So no original is ever left without a caller.
    if (uses_[callee] == 1) {
      outcome.reason = "last_use";
      return;
    }
    if (plan_.edges + group.edges > budget_) {
      outcome.reason = "budget";
      return;
    }

    const auto index = static_cast<uint32_t>(plan_.copies.size());
    plan_.copies.push_back(copy);
    plan_.edges += group.edges;
    ++outcome.copies;
    --uses_[callee];
    for (const uint32_t site : group.sites) {
      if (graph_.sites[site].is_recursive()) continue;
      ++uses_[graph_.sites[site].to];
      offer({site, index});
    }
  }

  const CallGraph& graph_;
  const std::vector<Rank>& ranks_;
  const Options& options_;
  uint64_t budget_;
  Plan plan_;
  std::vector<uint64_t> uses_;  // of each group's original
  std::priority_queue<Candidate> queue_;
  uint64_t arrivals_ = 0;
};

}  // namespace

Plan make_plan(const CallGraph& graph, const std::vector<Rank>& ranks, const Options& options,
               uint64_t budget) {
  return Planner(graph, ranks, options, budget).run();
}

}  // namespace adarare::cloning
