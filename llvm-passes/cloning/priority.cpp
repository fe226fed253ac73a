#include "llvm-passes/cloning/priority.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <limits>

#include "libadarare/support/random.h"

namespace adarare::cloning {
namespace {

// A callee is demoted when a quarter of all functions call it. In a small program that is true of
// nearly everything, hence the least number of callers.
constexpr size_t kHandlerShareDivisor = 4;
constexpr size_t kHandlerLeastCallers = 10;

bool looks_like_error_handler(const CallGraph& graph, const std::vector<uint32_t>& sites) {
  llvm::SmallPtrSet<const llvm::Function*, 16> callers;
  for (const uint32_t site : sites) callers.insert(graph.sites[site].call->getFunction());
  return callers.size() >= kHandlerLeastCallers &&
         callers.size() * kHandlerShareDivisor >= graph.own_functions;
}

// For each group, the fewest calls between it and a group at which no call arrives. Calls are
// followed from `tail` to `head`, so this measures from the roots or from the leaves.
std::vector<double> distances(const CallGraph& graph, uint32_t Site::*tail, uint32_t Site::*head) {
  constexpr double kUnreached = std::numeric_limits<double>::infinity();
  std::vector<std::vector<uint32_t>> neighbours(graph.groups.size());
  std::vector<double> distance(graph.groups.size(), 0);
  for (const Site& site : graph.sites) {
    if (site.is_recursive()) continue;
    neighbours[site.*tail].push_back(site.*head);
    distance[site.*head] = kUnreached;
  }
  std::vector<uint32_t> visited;
  for (uint32_t group = 0; group < distance.size(); ++group) {
    if (distance[group] == 0) visited.push_back(group);
  }
  for (size_t i = 0; i < visited.size(); ++i) {
    const uint32_t group = visited[i];
    for (const uint32_t next : neighbours[group]) {
      if (distance[next] != kUnreached) continue;
      distance[next] = distance[group] + 1;
      visited.push_back(next);
    }
  }
  return distance;
}

}  // namespace

std::vector<Score> score_sites(const CallGraph& graph, const points_to::Analysis& analysis) {
  llvm::MapVector<const llvm::Function*, std::vector<uint32_t>> sites_of;
  for (uint32_t site = 0; site < graph.sites.size(); ++site) {
    sites_of[graph.sites[site].callee].push_back(site);
  }
  // Asking twice is cheaper than keeping the sets of a callee with thousands of sites.
  const auto objects_at = [&](uint32_t site) {
    return analysis.argument_objects(*graph.sites[site].analysed);
  };

  std::vector<Score> scores(graph.sites.size());
  for (const auto& [callee, sites] : sites_of) {
    if (sites.size() == 1) continue;
    llvm::DenseMap<points_to::ObjectId, uint32_t> appearances;
    for (const uint32_t site : sites) {
      for (const points_to::ObjectId object : objects_at(site)) ++appearances[object];
    }
    const bool demoted = looks_like_error_handler(graph, sites);
    for (const uint32_t site : sites) {
      uint64_t absences = 0;
      for (const points_to::ObjectId object : objects_at(site)) {
        absences += sites.size() - appearances[object];
      }
      scores[site] = {static_cast<double>(absences) / static_cast<double>(sites.size()), demoted};
    }
  }
  return scores;
}

std::vector<Rank> rank_sites(const CallGraph& graph, const std::vector<Score>& scores,
                             const Options& options) {
  const std::vector<double> depth = distances(graph, &Site::from, &Site::to);
  const std::vector<double> height = distances(graph, &Site::to, &Site::from);
  Random random(options.seed);

  std::vector<Rank> ranks(graph.sites.size());
  for (size_t site = 0; site < ranks.size(); ++site) {
    Rank& rank = ranks[site];
    switch (options.policy) {
      case Policy::kPredictive:
        rank.urgency = scores[site].priority;
        if (rank.urgency == 0) rank.tier = Tier::kZeroPriority;
        break;
      case Policy::kRandom:
        rank.urgency = random.uniform();
        break;
      case Policy::kTop:
        rank.urgency = -depth[graph.sites[site].from];
        break;
      case Policy::kBottom:
        rank.urgency = -height[graph.sites[site].to];
        break;
      case Policy::kUniform:
      case Policy::kOff:
        break;
    }
    if (scores[site].demoted) rank.tier = Tier::kDemoted;
  }
  return ranks;
}

}  // namespace adarare::cloning
