#include "tests/ensemble/trial.h"
#include "tools/results/audit/recompute.h"

namespace adarare::audit_command {
namespace {

using simulation::kTurnMs;
using store::TurnRecord;

// Overlapping turns of unequal length, an engine that is retired, and a resume with one more
// engine.
std::vector<TurnRecord> eventful_campaign(simulation::Trial& trial) {
  Random random(3);
  trial.plan.scheduler.seed = 42;
  trial.world.replay_ms = 90;
  trial.world.script = [&](const simulation::Visit& visit) {
    simulation::Deeds deeds{.dies = visit.engine == "frail" && random.chance(0.5)};
    deeds.finds.resize(random.below(4));
    for (std::string& find : deeds.finds) find = std::to_string(random.below(200));
    return deeds;
  };
  const dispatch::Plan whole = trial.plan;
  trial.plan.engines.pop_back();
  trial.plan.engine_names.pop_back();
  trial.run(12 * kTurnMs);
  trial.plan = whole;
  return trial.run(8 * kTurnMs);
}

void rewrite_log(const simulation::Trial& trial, const std::vector<TurnRecord>& turns) {
  std::string log = store::decisions_header(trial.plan.engine_names) + '\n';
  for (const TurnRecord& turn : turns) log += store::decisions_row(turn) + '\n';
  replace_file(trial.plan.out / store::kDecisionsFile, log);
}

TEST_CASE("every scheduler's decisions can be made again from the log") {
  for (const std::string_view scheduler : scheduling::kSchedulerNames) {
    INFO(scheduler);
    simulation::Trial trial({"a", "frail", "b", "late"}, 3, std::string(scheduler).c_str());
    const size_t turns = eventful_campaign(trial).size();
    const Verdict result = recompute_ensemble(trial.plan.out);
    CHECK(result.difference.value_or(Difference()).column.empty());
    CHECK(turns > 12);
    CHECK(result.rows == turns);
  }
}

TEST_CASE("an audit names the turn and the column that were changed") {
  simulation::Trial trial({"a", "frail", "b", "late"}, 3, "carol");
  const std::vector<TurnRecord> turns = eventful_campaign(trial);
  const std::map<std::string, std::function<void(TurnRecord&)>> changes = {
      {"turn", [](TurnRecord& turn) { ++turn.turn; }},
      {"reward", [](TurnRecord& turn) { turn.outcome.reward += 2; }},
      {"engine", [](TurnRecord& turn) { turn.engine = turn.engine == "a" ? "b" : "a"; }},
      {"draw_b", [](TurnRecord& turn) { turn.scores[2].draw += 0.01; }},
      {"mk_z", [](TurnRecord& turn) { turn.context.signals[scheduling::kMkZ] += 0.01; }},
  };
  for (const auto& [column, change] : changes) {
    std::vector<TurnRecord> changed = turns;
    change(changed.at(14));
    rewrite_log(trial, changed);
    const Verdict result = recompute_ensemble(trial.plan.out);
    REQUIRE(result.difference);
    CHECK(result.difference->row == 15);
    CHECK(result.difference->column == column);
    CHECK(result.rows == 14);
  }
}

}  // namespace
}  // namespace adarare::audit_command
