#include "llvm-passes/cloning/cloning.h"

#include <cerrno>
#include <cstring>

#include "llvm-passes/cloning/origin.h"
#include "llvm-passes/cloning/plan.h"
#include "llvm-passes/cloning/promotion.h"
#include "llvm-passes/cloning/report.h"

namespace adarare::cloning {
namespace {

void note_shortfall(const points_to::Analysis& analysis, const Options& options, Summary& summary) {
  if (!analysis.complete()) {
    summary.notes.emplace_back(
        "the points-to analysis ran past its limit, so every site has priority 0. "
        "ADARARE_CS_FILL=1 or another ADARARE_CS_POLICY clones without it.");
  } else if (analysis.precision() != options.precision) {
    summary.notes.emplace_back(
        "the flow-sensitive analysis ran past its limit, so the priorities come from Andersen's. "
        "ADARARE_CS_ANALYSIS=andersen skips the attempt.");
  }
}

}  // namespace

llvm::Expected<Summary> clone_for_context(llvm::Module& module, const Options& options,
                                          int afl_version) {
  const AflModel afl(module, afl_version);
  const Obstacles obstacles(module, afl);
  CallGraph graph = build_call_graph(module, afl, obstacles, Promotions());

  Summary summary;
  summary.edges_before = summary.edges_after = graph.edges;
  summary.budget = options.budget.for_program(graph.edges);
  if (options.policy != Policy::kOff && graph.edges > summary.budget) {
    summary.notes.push_back(
        "the program's " + std::to_string(graph.edges) + " edges are over the budget of " +
        std::to_string(summary.budget) +
        ", so it is linked without clones. A larger ADARARE_CS_BUDGET, such as 2x, makes room.");
  }
  const bool may_clone = options.policy != Policy::kOff && graph.edges < summary.budget;
  if (!may_clone && options.report_path.empty()) return summary;

  const points_to::Analysis analysis(module, options.precision);
  note_shortfall(analysis, options, summary);
  if (may_clone && options.most_promoted_targets > 0) {
    const Promotions promotions = promote_indirect_calls(
        module, analysis, obstacles, options.most_promoted_targets, summary.budget - graph.edges);
    summary.changed_code = !promotions.empty();
    graph = build_call_graph(module, afl, obstacles, promotions);
  }

  const std::vector<Score> scores = score_sites(graph, analysis);
  const Plan plan = make_plan(graph, rank_sites(graph, scores, options), options, summary.budget);
  const std::vector<llvm::Function*> clones = apply_plan(graph, scores, plan);
  summary.changed_code = summary.changed_code || !clones.empty();
  summary.clones = clones.size();
  summary.edges_after = plan.edges;

  if (!afl.list().extend_to(clones, kCloneInfix)) {
    return llvm::createStringError(std::error_code(errno, std::generic_category()),
                                   "cannot extend AFL++'s instrument list to the clones: %s",
                                   std::strerror(errno));
  }
  if (options.report_path.empty()) return summary;
  const std::error_code failure =
      write_report({options, analysis, graph, scores, plan, summary.budget, summary.edges_before,
                    clones.size()});
  if (!failure) return summary;
  return llvm::createStringError(failure,
                                 "cannot write %s: %s. Set ADARARE_CS_REPORT to a writable file.",
                                 options.report_path.c_str(), failure.message().c_str());
}

}  // namespace adarare::cloning
