// The arms, the log and resumes, with the simulation as the executor.
#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/support/files.h"
#include "tests/harness/catch.h"
#include "tests/search/simulation.h"

namespace adarare::engine {
namespace {

// Each of its 64 locks wants four bytes of its own, and leads to the next.
void chain_of_locks(Run& run) {
  for (SiteId site = 0;
       site < 64 && run.equal(site, run.little(4 * size_t{site}, 4), 0x9e3779b9U * (site + 1));
       ++site) {
    run.hit(1 + site);
  }
}

Scenario locks_under(config::Environment settings) {
  return {std::move(settings), table_of({64, with_constant(ComparisonKind::kEqual, 4)})};
}

config::Environment static_arm(int arm) {
  return {{"AFL_BANDIT", "1"},
          {"AFL_BANDIT_WINDOW_MS", "50"},
          {"AFL_ADARARE_POLICY", "static_profile"},
          {"AFL_ADARARE_STATIC_ARM", std::to_string(arm)}};
}

std::vector<audit::Row> log_of(const Simulation& simulation) {
  std::vector<audit::Row> rows;
  audit::LogReader log(simulation.folder.path() / audit::kLogFile);
  for (audit::Row row; log.next(row);) rows.push_back(row);
  return rows;
}

std::vector<std::string> numbered_seeds(int count) {
  std::vector<std::string> seeds(count);
  for (int i = 0; i < count; ++i) seeds[i] = std::to_string(i);
  return seeds;
}

TEST_CASE("the solver's share of time is the arm's, which learning bends and never overturns") {
  const auto solver_share = [](int arm) {
    Simulation simulation(locks_under(static_arm(arm)), chain_of_locks, {std::string(256, 0)});
    const auto made = simulation.makers_of(250);
    REQUIRE(simulation.edges() < 65);
    return static_cast<double>(made[exec::kSolver]) / (made[exec::kSolver] + made[exec::kHavoc]);
  };
  CHECK(solver_share(1) < 0.25);
  CHECK(solver_share(3) > 0.4);
}

TEST_CASE("the stages' columns add up, and the solver's progress reaches the reward") {
  Simulation simulation(locks_under(static_arm(3)), chain_of_locks, {std::string(256, 0)});
  simulation.makers_of(20001);
  uint64_t solved = 0;
  for (const audit::Row& row : log_of(simulation)) {
    control::StageFigures sum;
    for (const control::StageFigures& stage : row.stages) {
      sum.ms += stage.ms;
      sum.execs += stage.execs;
    }
    CHECK(sum.execs == row.telemetry.execs);
    CHECK(sum.ms == Approx(1000 * row.telemetry.time_sec));
    solved += row.stages[exec::kSolver].finds;
  }
  CHECK(solved == 64);
  CHECK(log_of(simulation).front().decision.reward.cmplog_term > 0);
}

TEST_CASE("without telemetry the controller sees nothing and the search is the same") {
  config::Environment blind = static_arm(3);
  blind["AFL_ADARARE_TELEMETRY"] = "0";
  Simulation with(locks_under(static_arm(3)), chain_of_locks, {std::string(256, 0)});
  Simulation without(locks_under(blind), chain_of_locks, {std::string(256, 0)});
  for (int i = 0; i < 3000; ++i) REQUIRE(std::ranges::equal(with.step(), without.step()));
  const control::Telemetry window = log_of(without).front().telemetry;
  CHECK(window.delta_bits + window.delta_rarity + window.cmp_progress == 0);
}

TEST_CASE("each choice of seeds leans its own way") {
  // All share a long path. Each has an edge of its own too, but for the third. The last is large.
  const std::vector<std::string> seeds = {"first", "second", "third", std::string(900, 'x')};
  const Program program = [&](Run& run) {
    for (size_t edge = 10; edge < 200; ++edge) run.hit(edge);
    for (const size_t seed : {0, 1, 3}) {
      if (run.text(0, seeds[seed].size() + 1) == seeds[seed] + '\0') run.hit(1 + seed);
    }
  };
  const auto mutants_by_seed = [&](const char* choice) {
    config::Environment settings = static_arm(3);
    settings["AFL_ADARARE_A3_SEEDS"] = choice;
    settings["AFL_BANDIT_WINDOW_MS"] = "5000";  // No drought begins.
    Simulation simulation({settings}, program, seeds);
    std::array<double, 4> mutants{};
    for (int i = 0; i < 30000; ++i) {
      simulation.step();
      ++mutants.at(simulation.origin.seed.value_or(0));
    }
    return mutants;
  };
  const auto plain = mutants_by_seed("frontier");
  CHECK(mutants_by_seed("fast")[3] < 0.7 * plain[3]);
  CHECK(mutants_by_seed("recent")[3] > 1.3 * plain[3]);
  CHECK(mutants_by_seed("neglected")[2] > 1.5 * plain[2]);
}

TEST_CASE("a large corpus is calibrated between mutations, and all of it in the end") {
  Simulation simulation(
      {}, [](Run&) {}, numbered_seeds(2000));
  CHECK(simulation.makers_of(1000)[exec::kHavoc] > 300);
  CHECK(simulation.makers_of(1000)[exec::kCalibration] == Approx(250).margin(5));
  simulation.makers_of(5000);
  CHECK(simulation.makers_of(1000)[exec::kCalibration] == 0);
}

TEST_CASE("a disabled seed is never run or mutated, nor after a resume") {
  Simulation simulation({}, [](Run& run) { run.hit(run.byte(0) % 4); }, {"a", "b", "c", "d"});
  simulation.makers_of(GENERATE(0, 500));
  simulation.engine->set_disabled(2, true);
  simulation.makers_of(32);
  for (int run = 0; run < 2; ++run) {
    for (int i = 0; i < 3000; ++i) {
      simulation.step();
      REQUIRE(simulation.origin.seed != 2);
    }
    simulation.resume();
  }
}

TEST_CASE("a resume calibrates nothing again, and every section reads back exactly") {
  Simulation simulation(locks_under(static_arm(3)), chain_of_locks, {std::string(256, 0)});
  REQUIRE(simulation.reaches(30, 20000));
  simulation.step();
  const auto stopped = [&] {
    simulation.resume();
    return read_file(simulation.folder.path() / audit::kCheckpointFile, 1 << 24);
  };
  const std::string saved = stopped();
  CHECK(stopped() == saved);
  simulation.step();
  CHECK(simulation.origin.maker != exec::kCalibration);
  CHECK(simulation.reaches(64, 20000));
}

TEST_CASE("a part that was off, or whose section is of no use, learns from calibration again") {
  Simulation simulation(locks_under({{"AFL_ADARARE_SOLVER", "0"}}), chain_of_locks,
                        numbered_seeds(9));
  const auto calibrations = [&] { return simulation.makers_of(100)[exec::kCalibration]; };
  CHECK(calibrations() == 9);
  simulation.resume({{"AFL_ADARARE_SOLVER", "1"}});
  CHECK(calibrations() >= 9);

  simulation.resume({{"AFL_ADARARE_SEARCH", "0"}});
  simulation.resume({{"AFL_ADARARE_SEARCH", "auto"}, {"AFL_ADARARE_SOLVER", "0"}});
  CHECK(calibrations() < 9);

  for (const SectionId newer : {SectionId{"frontier", 99}, SectionId{"seeds", 99}}) {
    simulation.engine.reset();
    const auto file = simulation.folder.path() / audit::kCheckpointFile;
    audit::Checkpoint checkpoint = audit::read_checkpoint(file);
    checkpoint.sections.put(newer, 1);
    audit::write_checkpoint(file, checkpoint);
    simulation.resume();
    CHECK(calibrations() >= 9);
  }
  simulation.resume({}, 1);
  CHECK(calibrations() >= 9);
}

}  // namespace
}  // namespace adarare::engine
