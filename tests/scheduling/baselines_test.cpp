// Method I and the baselines, each against its stated rule.

#include <cmath>

#include "tests/harness/catch.h"
#include "tests/scheduling/simulation.h"

namespace adarare::scheduling {
namespace {

Score phase_score(size_t turns, double first_reward, double step) {
  Scheduler scheduler({"phase"});
  for (size_t i = 0; i < turns; ++i) scheduler.report({.outcome = {first_reward + step * i}});
  return idle_decision(scheduler, 1, 0).scores[0];
}

TEST_CASE("phase forecasts along the slope until the window is full, and while rewards rise") {
  CHECK(phase_score(83, 0.9, -0.01).mean == Approx(0.49 - 0.01));
  CHECK(phase_score(84, 0, 0.01).mean == Approx(0.415 + 0.01));
  const double variance = 1e-4 * 84 * 85 / 12;
  CHECK(phase_score(90, 0, 0.01).width == Approx(std::sqrt(variance / 84 + 1.0 / 12 / 90)));
}

TEST_CASE("phase takes the best horizon once rewards fall or stay flat") {
  const double bonus = std::sqrt(std::log(85) / 2);
  CHECK(phase_score(84, 0.9, -0.01).mean == Approx(0.075 + bonus));
  CHECK(phase_score(84, 0.3, 0).mean == Approx(0.3 + bonus));

  Scheduler scheduler({"phase"});
  for (size_t i = 0; i < 84; ++i) scheduler.report({.outcome = {i < 82 ? 1.0 : 0.0}});
  CHECK(idle_decision(scheduler, 1, 0).scores[0].mean == Approx(0.5 + bonus / std::sqrt(2)));
}

TEST_CASE("phase concentrates on the first engine to rot") {
  Simulation simulation({"phase", 3, 12}, steady({{0.2}, {0.6}, {0.2}}), kTurn / 4);
  simulation.run_until(60 * kTurn);
  CHECK(simulation.shares(30 * kTurn)[1] > 0.99);
}

TEST_CASE("bandfuzz keeps a Beta posterior for 60 turns") {
  Scheduler scheduler({.name = "bandfuzz", .turn_ms = kSecond});
  for (const double reward : {1.0, 0.75, 0.25}) scheduler.report({.outcome = {reward}});
  const Score score = idle_decision(scheduler, 1, 60 * kSecond - 1).scores[0];
  CHECK(score.mean == Approx(0.6));
  CHECK(score.width == Approx(0.2));
  CHECK(idle_decision(scheduler, 1, 60 * kSecond).scores[0].mean == 0.5);
  scheduler.report({.end_ms = 61 * kSecond});
  CHECK(idle_decision(scheduler, 1, 61 * kSecond).scores[0].mean == Approx(1.0 / 3));
}

TEST_CASE("bandfuzz finds the new best engine after a reset") {
  const auto world = [](const Turn& turn) -> Outcome {
    return {turn.engine == (turn.start_ms < 60 * kTurn ? 0 : 2) ? 0.5 : 0.1};
  };
  Simulation simulation({"bandfuzz", 3, 24}, world, kTurn / 4);
  simulation.run_until(119 * kTurn);
  CHECK(simulation.shares(10 * kTurn, 60 * kTurn)[0] > 0.95);
  CHECK(simulation.shares(70 * kTurn)[2] > 0.95);
}

TEST_CASE("autofz ends preparation early for a clear winner, and raises the threshold") {
  Simulation simulation({"autofz", 3, 3}, steady({{0, 10}, {0, 160}, {0, 10}}));
  simulation.run_until(1300 * kSecond);
  // One slice shows a lead of 150. The focus is 300 s and the 270 s not used.
  CHECK(simulation.started[0].end_ms == 30 * kSecond);
  CHECK(simulation.shares(31 * kSecond, 600 * kSecond)[1] == 1);
  // The threshold is now 200, which takes two slices.
  CHECK(simulation.shares(600 * kSecond, 660 * kSecond)[0] == Approx(1.0 / 3));
  CHECK(simulation.shares(661 * kSecond, 1200 * kSecond)[1] == 1);
  CHECK(simulation.shares(1200 * kSecond, 1230 * kSecond)[0] == Approx(1.0 / 3));
}

TEST_CASE("autofz otherwise shares by coverage, and halves the threshold") {
  Simulation simulation({"autofz", 3, 48}, steady({{0, 9}, {0, 3}, {}}));
  simulation.run_until(1000 * kSecond);
  CHECK(simulation.shares(0, 300 * kSecond)[2] == Approx(1.0 / 3));
  const auto focus = simulation.shares(301 * kSecond, 600 * kSecond);
  CHECK(focus[0] == Approx(0.75).margin(0.05));
  CHECK(focus[2] == 0);
  // A lead of 9 a slice passes 50 in the sixth.
  CHECK(simulation.shares(750 * kSecond, 780 * kSecond)[2] == Approx(1.0 / 3));
  CHECK(simulation.shares(781 * kSecond)[0] == 1);
}

TEST_CASE("autofz compares engines fairly whatever the number of workers") {
  for (const size_t workers : {1, 4, 188}) {
    INFO(workers);
    const Options options{.name = "autofz", .engines = 3, .workers = workers, .turn_ms = 4000};
    Simulation simulation(options, steady({{0, 500}, {0, 500}, {0, 500}}), 100);
    simulation.run_until(200 * kSecond);
    CHECK(simulation.started[0].end_ms / 100 == 10);
    for (const double share : simulation.shares()) CHECK(share == Approx(1.0 / 3).margin(0.07));
  }
}

TEST_CASE("legion weights each metric by its spread") {
  Scheduler scheduler({"legion", 2, 2});
  // The spreads are as 6 : 0 : 2 : 1 : 1.
  scheduler.report({0, 0, 5 * kTurn, {}, {0, 6, 100, 0, 1, 0}});
  scheduler.report({1, 0, 5 * kTurn, {}, {0, 0, 100, 2, 0, 1}});
  const Decision decision = idle_decision(scheduler, 2, 5 * kTurn);
  CHECK(decision.length_ms == 600 * kSecond);
  CHECK(decision.scores[0].mean == Approx(3.7 / 4.7));
  CHECK(decision.scores[1].mean == Approx(0.5 / 1.5));
  CHECK(decision.scores[0].width == Approx(std::sqrt(2 * std::log(3))));

  // A later round has weights of its own.
  scheduler.report({0, 5 * kTurn, 10 * kTurn, {}, {.new_paths = 10}});
  scheduler.report({1, 5 * kTurn, 10 * kTurn, {}, {}});
  CHECK(idle_decision(scheduler, 2, 10 * kTurn).scores[0].mean == Approx(13.7 / 15.7));
  CHECK(idle_decision(scheduler, 2, 12 * kTurn).length_ms == 3 * kTurn);
  CHECK(idle_decision(scheduler, 2, 15 * kTurn - 1).length_ms == 5 * kTurn + 1);
}

TEST_CASE("legion draws cores by softmax") {
  Simulation simulation({"legion", 2, 188}, steady({{0, 1000}, {}}), kSecond);
  simulation.run_until(300 * kTurn);
  // The scores tend to 1 and 0.
  CHECK(simulation.shares(100 * kTurn)[0] == Approx(1 / (1 + std::exp(-1))).margin(0.02));
}

TEST_CASE("lead leaves the cores to the first engine, however its yields fall") {
  const auto falling = [](const Turn& turn) -> Outcome {
    return {0, static_cast<uint64_t>((turn.engine == 0 ? 4000 : 600) / (1 + turn.end_ms / kTurn))};
  };
  Simulation simulation({"lead", 7, 8}, falling, kSecond);
  simulation.run_until(100 * kTurn);
  CHECK(simulation.shares(0, 2 * kTurn)[0] > 0.85);
  CHECK(simulation.shares()[0] > 0.93);
  for (const double share : simulation.shares()) CHECK(share > 0);
}

TEST_CASE("lead gives the cores to an engine that beats the first, for as long as it does") {
  const auto spell = [](const Turn& turn) -> Outcome {
    const bool is_ahead = turn.engine == 2 && turn.end_ms < 100 * kTurn;
    return {0, is_ahead ? 30U : turn.engine == 0 ? 10U : 1U};
  };
  Simulation simulation({"lead", 4, 8}, spell, kSecond);
  simulation.run_until(200 * kTurn);
  CHECK(simulation.shares(70 * kTurn, 99 * kTurn)[2] > 0.85);
  CHECK(simulation.shares(103 * kTurn)[0] > 0.95);
}

TEST_CASE("equal is a round robin whatever the rewards") {
  Simulation simulation({"equal", 5, 7}, steady({{1}, {}, {}, {0.5}, {}}), kTurn);
  simulation.run_until(30 * kTurn);
  for (size_t i = 0; i < simulation.started.size(); ++i) {
    REQUIRE(simulation.started[i].engine == i % 5);
  }
}

}  // namespace
}  // namespace adarare::scheduling
