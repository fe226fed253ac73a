// One row of the audit log, and the one list of its columns, which drives writing and reading.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "libadarare/control/controller.h"
#include "libadarare/control/window.h"

namespace adarare::audit {

struct Row {
  uint64_t window = 0;
  uint64_t epoch = 0;
  uint64_t ts_ms = 0;
  std::string host;
  std::string mode;
  std::string policy;
  control::Telemetry telemetry;
  uint64_t edges = 0;
  uint64_t crashes = 0;
  double dict_prob = 0;
  uint64_t havoc_execs = 0;
  uint64_t havoc_steps = 0;
  uint64_t dict_taken = 0;
  control::Decision decision;
  control::Stages stages{};
  // False in a row of the first release, whose columns end with `draw`. The later cells are empty.
  bool has_stages = true;
};

using ArmColumns = std::array<std::string_view, control::kArms>;
constexpr ArmColumns kMeanColumns = {"mean_0", "mean_1", "mean_2", "mean_3", "mean_4", "mean_5"};
constexpr ArmColumns kWidthColumns = {"width_0", "width_1", "width_2",
                                      "width_3", "width_4", "width_5"};
constexpr ArmColumns kScoreColumns = {"score_0", "score_1", "score_2",
                                      "score_3", "score_4", "score_5"};

using StageColumns = std::array<std::string_view, 3>;
constexpr std::array<StageColumns, exec::kMakerNames.size()> kStageColumns = {{
    {"stage_afl_ms", "stage_afl_execs", "stage_afl_finds"},
    {"stage_havoc_ms", "stage_havoc_execs", "stage_havoc_finds"},
    {"stage_solver_ms", "stage_solver_execs", "stage_solver_finds"},
    {"stage_calibration_ms", "stage_calibration_execs", "stage_calibration_finds"},
    {"stage_pursuit_ms", "stage_pursuit_execs", "stage_pursuit_finds"},
    {"stage_restart_ms", "stage_restart_execs", "stage_restart_finds"},
    {"stage_checksums_ms", "stage_checksums_execs", "stage_checksums_finds"},
    {"stage_resizing_ms", "stage_resizing_execs", "stage_resizing_finds"},
}};

// How many columns the first release wrote.
constexpr size_t kFirstColumns = 62;
// And how many there were before the stages for a plateau, which a row that ends there gave no
// time.
constexpr size_t kColumnsUpToCalibration = 75;

// Calls visit(name, member) for each column in order. A member is a uint64_t, a double, a string, a
// control::Reason, or an int, which is always an arm's id. Columns may only be added, at the end.
template <typename RowOrConstRow, typename Visit>
void for_each_column(RowOrConstRow& row, Visit visit) {
  const auto visit_all = [&](const auto& names, auto& values) {
    for (size_t i = 0; i < names.size(); ++i) visit(names[i], values[i]);
  };
  auto& decision = row.decision;
  visit("window", row.window);
  visit("epoch", row.epoch);
  visit("ts_ms", row.ts_ms);
  visit("host", row.host);
  visit("mode", row.mode);
  visit("policy", row.policy);
  visit("time_sec", row.telemetry.time_sec);
  visit("execs", row.telemetry.execs);
  visit("timeouts", row.telemetry.timeouts);
  visit("delta_bits", row.telemetry.delta_bits);
  visit("delta_rarity", row.telemetry.delta_rarity);
  visit("cmp_progress", row.telemetry.cmp_progress);
  visit("queued_paths", row.telemetry.queued_paths);
  visit("active_paths", row.telemetry.active_paths);
  visit("favored_paths", row.telemetry.favored_paths);
  visit("edges", row.edges);
  visit("crashes", row.crashes);
  visit("arm_id", decision.ran.arm);
  visit("effective_arm", decision.ran.effective_arm);
  visit("a6_pi", decision.ran.pi);
  visit("a6_sharing_weight", decision.ran.sharing_weight);
  visit("dict_prob", row.dict_prob);
  visit("havoc_execs", row.havoc_execs);
  visit("havoc_steps", row.havoc_steps);
  visit("dict_taken", row.dict_taken);
  visit("thrpt_ref", decision.reward.thrpt_ref);
  visit("thrpt_pen", decision.reward.thrpt_pen);
  visit("scale_edges", decision.reward.scale_edges);
  visit("scale_rarity", decision.reward.scale_rarity);
  visit("scale_cmp", decision.reward.scale_cmp);
  visit("edges_term", decision.reward.edges_term);
  visit("rarity_term", decision.reward.rarity_term);
  visit("cmplog_term", decision.reward.cmplog_term);
  visit("reward", decision.reward.value);
  visit_all(control::kContextNames, decision.context);
  visit_all(kMeanColumns, decision.scores.mean);
  visit_all(kWidthColumns, decision.scores.width);
  visit_all(kScoreColumns, decision.scores.score);
  visit("next_arm", decision.next.arm);
  visit("reason", decision.next.reason);
  visit("ucb_score", decision.ucb_score);
  visit("draw", decision.next.draw);
  visit("delta_edges", row.telemetry.delta_edges);
  for (size_t maker = 0; maker < kStageColumns.size(); ++maker) {
    visit(kStageColumns[maker][0], row.stages[maker].ms);
    visit(kStageColumns[maker][1], row.stages[maker].execs);
    visit(kStageColumns[maker][2], row.stages[maker].finds);
  }
}

}  // namespace adarare::audit
