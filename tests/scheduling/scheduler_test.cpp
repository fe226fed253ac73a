// What holds for every rule.

#include <cmath>

#include "tests/harness/catch.h"
#include "tests/scheduling/simulation.h"

namespace adarare::scheduling {
namespace {

std::vector<Options> every_rule(size_t engines, size_t workers) {
  std::vector<Options> rules;
  rules.reserve(kSchedulerNames.size() + kAblationNames.size());
  for (const auto name : kSchedulerNames) rules.push_back({std::string(name), engines, workers});
  for (const auto ablation : kAblationNames) {
    rules.push_back({.engines = engines, .workers = workers, .ablation = std::string(ablation)});
  }
  return rules;
}

// Mostly nothing, with occasional bursts.
Simulation::World bursty_world() {
  return [random = Random(3)](const Turn& turn) mutable -> Outcome {
    if (!random.chance(0.1 + 0.05 * turn.engine)) return {};
    return {random.uniform(), random.below(300), random.below(50), random.below(2),
            random.below(9),  random.below(9),   random.uniform(), random.uniform()};
  };
}

TEST_CASE("the first workers are spread evenly over the engines") {
  for (const size_t workers : {6, 188}) {
    for (const Options& options : every_rule(6, workers)) {
      if (options.name == "lead") continue;
      INFO(options.name << ' ' << options.ablation);
      Simulation simulation(options, bursty_world());
      simulation.run_until(0);
      for (const EngineState& engine : simulation.request.engines) {
        CHECK(engine.running - workers / 6 <= 1);
      }
    }
  }
}

TEST_CASE("every engine has a turn before any has a second") {
  for (const Options& options : every_rule(4, 1)) {
    if (options.name == "lead") continue;
    INFO(options.name << ' ' << options.ablation);
    Simulation simulation(options, steady({{1, 500}, {}, {}, {}}));
    simulation.run_until(20 * kTurn);
    for (size_t i = 0; i < 4; ++i) CHECK(simulation.started[i].engine == i);
  }
}

TEST_CASE("a retired engine is never chosen, even the best") {
  for (const Options& options : every_rule(3, 4)) {
    INFO(options.name << ' ' << options.ablation);
    Simulation simulation(options, steady({{1, 500}, {}, {}}), kSecond);
    simulation.run_until(11 * kTurn);
    simulation.request.engines[0].available = false;
    simulation.run_until(30 * kTurn);
    CHECK(simulation.shares(11 * kTurn + 1)[0] == 0);
  }
}

TEST_CASE("a scheduler rebuilt from its finished turns decides exactly as the original") {
  for (const Options& options : every_rule(4, 9)) {
    INFO(options.name << ' ' << options.ablation);
    Simulation simulation(options, bursty_world(), kTurn / 3);
    Scheduler rebuilt(options);
    size_t replayed = 0;
    for (int64_t time_ms = 0; time_ms < 90 * kTurn; time_ms += 7 * kTurn) {
      simulation.run_until(time_ms);
      while (replayed < simulation.finished.size()) rebuilt.report(simulation.finished[replayed++]);
      Random first(time_ms);
      Random second(time_ms);
      // A NaN would fail this too.
      CHECK(rebuilt.choose(simulation.request, first) ==
            simulation.scheduler.choose(simulation.request, second));
    }
  }
}

TEST_CASE("any rule can resume from the turns of another") {
  Simulation simulation({"equal", 3, 2}, steady({{0.1, 1, 1}, {0.9, 400, 400}, {0.1, 1, 1}}));
  simulation.run_until(50 * kTurn);
  for (const Options& options : every_rule(3, 2)) {
    // These keep no mean reward for each engine.
    if (options.name == "equal" || options.name == "autofz") continue;
    if (options.ablation == "shared") continue;
    INFO(options.name << ' ' << options.ablation);
    Scheduler scheduler(options);
    for (const Turn& turn : simulation.finished) scheduler.report(turn);
    const auto scores = idle_decision(scheduler, 3, 50 * kTurn).scores;
    CHECK(scores[1].mean > std::max(scores[0].mean, scores[2].mean));
  }
}

TEST_CASE("every rule runs with one engine and a turn of 1 ms") {
  for (Options options : every_rule(1, 1)) {
    options.turn_ms = 1;
    Simulation simulation(options, bursty_world());
    simulation.run_until(200);
    CHECK(simulation.finished.size() >= 40);
  }
}

TEST_CASE("bad options are refused with the cure") {
  CHECK_THROWS_WITH(Scheduler({"carlo"}), ContainsSubstring("carol, phase, bandfuzz"));
  CHECK_THROWS_WITH(Scheduler({.ablation = "all"}), ContainsSubstring("context, exploration"));
  CHECK_THROWS_WITH(Scheduler({.name = "equal", .ridge = 5}), ContainsSubstring("carol"));
  CHECK_THROWS_WITH(Scheduler({.name = "phase", .ablation = "linear"}), ContainsSubstring("carol"));
  CHECK_THROWS_WITH(Scheduler({.turn_ms = 0}), ContainsSubstring("1 ms"));
  for (const double ridge : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    CHECK_THROWS_WITH(Scheduler({.ridge = ridge}), ContainsSubstring("--ridge"));
  }
}

TEST_CASE("impossible turns and requests are refused, and change nothing") {
  Scheduler scheduler({.engines = 2});
  const Decision before = idle_decision(scheduler, 2, 0);
  CHECK_THROWS(scheduler.report({.engine = 2}));
  CHECK_THROWS(scheduler.report({.start_ms = 2, .end_ms = 1}));
  CHECK_THROWS(scheduler.report({.outcome = {.reward = 1.5}}));
  CHECK_THROWS(scheduler.report({.context = {.standardised = {std::nan("")}}}));
  CHECK(idle_decision(scheduler, 2, 0) == before);

  Random random(1);
  CHECK_THROWS(scheduler.choose({0, {{false}, {false}}}, random));
  CHECK_THROWS(idle_decision(scheduler, 3, 0));
}

}  // namespace
}  // namespace adarare::scheduling
