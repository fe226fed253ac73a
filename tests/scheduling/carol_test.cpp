#include <cmath>

#include "tests/harness/catch.h"
#include "tests/scheduling/simulation.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

// The instance of the paper's Proposition 1. Before each turn a fair coin for each of two engines
// says whether the store has opened new ground for it, and it earns 1 if so and 1/2 if not. No
// signal of Table 3 is that coin, so it goes straight to the rule, as the first signal.
double proposition_reward(const std::unique_ptr<Rule>& rule) {
  constexpr size_t kTurns = 6000;
  Random random(1);
  std::vector histories(2, TrackRecord(kTurn, kTurn));
  double total = 0;
  for (size_t number = 1; number <= kTurns; ++number) {
    Turn best;
    double best_draw = -HUGE_VAL;
    for (size_t engine = 0; engine < 2; ++engine) {
      const bool opened = random.chance(0.5);
      const Context context{.standardised = {opened ? 1.0 : -1.0}};
      const Score score = rule->rate({engine, histories[engine], context, 0, 0, number}, random);
      if (score.draw <= best_draw) continue;
      best_draw = score.draw;
      best = {.engine = engine, .context = context, .outcome = {opened ? 1 : 0.5}};
    }
    histories[best.engine].add(best);
    rule->learn(best, histories[best.engine]);
    total += best.outcome.reward;
  }
  return total / kTurns;
}

TEST_CASE("Proposition 1: the context earns 7/8 a turn") {
  for (const char* ablation : {"", "linear", "shared", "rank3"}) {
    INFO(ablation);
    CHECK(proposition_reward(make_carol({.engines = 2, .ablation = ablation})) ==
          Approx(7.0 / 8).margin(0.015));
  }
}

TEST_CASE("Proposition 1: without the context every rule earns 3/4 a turn") {
  const auto blind = Approx(3.0 / 4).margin(0.015);
  CHECK(proposition_reward(make_carol({.engines = 2, .ablation = "context"})) == blind);
  CHECK(proposition_reward(make_phase({.engines = 2})) == blind);
  CHECK(proposition_reward(make_bandfuzz({.engines = 2})) == blind);
}

TEST_CASE("carol finds the best engine, however many rewards are delayed") {
  for (const size_t workers : {1, 6, 188}) {
    INFO(workers);
    Simulation simulation({"carol", 6, workers}, steady({{0.1}, {0.2}, {0.1}, {0.7}, {0.1}, {0.2}}),
                          kTurn / 4);
    const int64_t end_ms = (20 + 1500 / workers) * kTurn;
    simulation.run_until(end_ms);
    CHECK(simulation.shares(end_ms / 2)[3] > 0.85);
  }
}

TEST_CASE("carol follows a signal that the reward history reads too slowly") {
  // The two engines take turns to be the productive one. g_rarity shows which is.
  const auto world = [](const Turn& turn) -> Outcome {
    const bool productive = static_cast<size_t>(turn.start_ms / (25 * kTurn) % 2) == turn.engine;
    return productive ? Outcome{.reward = 0.8, .new_edges = 60, .rarity = 0.9} : Outcome{};
  };
  const auto mean_reward = [&](const char* ablation) {
    Simulation simulation({.engines = 2, .workers = 6, .ablation = ablation}, world, kTurn / 4);
    simulation.run_until(700 * kTurn);
    learn::Moments rewards;
    for (const Turn& turn : simulation.finished) rewards.add(turn.outcome.reward);
    return rewards.mean();
  };
  CHECK(mean_reward("") > mean_reward("context") + 0.1);
}

TEST_CASE("without exploration carol keeps to the first engine that paid") {
  const auto world = [](const Turn& turn) -> Outcome {
    return {turn.engine == 0 ? 0.1 : turn.start_ms < 2 * kTurn ? 0 : 0.9};
  };
  Simulation greedy({.engines = 2, .ablation = "exploration"}, world);
  Simulation exploring({.engines = 2}, world);
  greedy.run_until(300 * kTurn);
  exploring.run_until(300 * kTurn);
  CHECK(greedy.shares(2 * kTurn)[0] == 1);
  CHECK(exploring.shares(100 * kTurn)[1] > 0.9);
}

TEST_CASE("a model trains on the context recorded at selection, under the given ridge") {
  Scheduler scheduler({.engines = 2, .ablation = "linear", .ridge = 3});
  scheduler.report({.context = {.standardised = {2}}, .outcome = {1}});
  // With x = (2, 1), A = 3I + x x^T and b = x; the request's features are (0, 1).
  const auto scores = idle_decision(scheduler, 2, kTurn).scores;
  CHECK(scores[0].mean == Approx(1.0 / 8));
  CHECK(scores[0].width == Approx(std::sqrt(7.0 / 24)));
  CHECK(scores[1].mean == 0);
  CHECK(scores[1].width == Approx(std::sqrt(1.0 / 3)));
}

TEST_CASE("a shared model learns for every engine from one engine's turn") {
  Scheduler scheduler({.engines = 2, .ablation = "shared"});
  scheduler.report({.outcome = {1}});
  const auto scores = idle_decision(scheduler, 2, kTurn).scores;
  CHECK(scores[1].mean > 0);
  CHECK(scores[1].mean == scores[0].mean);
}

TEST_CASE("rank3 keeps the three signals that matter most, and loses the fourth") {
  const auto rule = make_carol({.engines = 4, .ablation = "rank3"});
  const TrackRecord history(kTurn, kTurn);
  const auto context_for = [](size_t engine, double value) {
    Context context;
    context.standardised[10 + engine] = value;
    return context;
  };
  const auto weight = [](size_t engine) { return 0.1 * (engine + 1); };
  for (size_t i = 0; i < 4 * 90; ++i) {
    const double value = i / 4 % 2 == 0 ? 1 : -1;
    rule->learn({i % 4, 0, 0, context_for(i % 4, value), {0.5 + weight(i % 4) * value}}, history);
  }
  Random random(1);
  for (size_t engine = 0; engine < 4; ++engine) {
    const Score score = rule->rate({engine, history, context_for(engine, 1), 0, 0, 1}, random);
    CHECK(score.mean == Approx(0.9 * (0.5 + (engine == 0 ? 0 : weight(engine)))));
  }
}

}  // namespace
}  // namespace adarare::scheduling
