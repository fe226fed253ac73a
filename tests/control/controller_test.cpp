#include "libadarare/control/controller.h"

#include <cmath>

#include "libadarare/control/delegation.h"
#include "libadarare/control/selection.h"
#include "tests/harness/catch.h"
#include "tests/harness/windows.h"

namespace adarare::control {
namespace {

using testing::window_with_bits;

Parameters parameters_with(const config::Environment& values = {}) {
  return Parameters(testing::settings_with(values));
}

// Past warm-up, with these mean rewards.
State state_with_records(const std::array<double, kArms>& means) {
  State state;
  state.windows = 12;
  for (int id = 0; id < kArms; ++id) {
    state.arms[id].windows = 2;
    state.arms[id].pulls = 1;
    state.arms[id].total = means[id];
  }
  return state;
}

TEST_CASE("the first window has the context and the reward worked out by hand") {
  Telemetry window = window_with_bits(250);
  window.delta_rarity = 25;
  window.timeouts = 500;
  const Decision decision = Controller(parameters_with()).close_window(window, 0.5);
  const Context expected = {0.78637, 0.89588, 1.38175, 0.69315, 0.5, 0.09531};
  for (size_t i = 0; i < expected.size(); ++i) {
    CHECK(decision.context[i] == Approx(expected[i]).margin(1e-5));
  }
  CHECK(decision.reward.value == Approx((0.55 + 0.15) / 1.35 * std::tanh(1)));
  // It was chosen under a context of zeros, so the model has learned nothing yet.
  CHECK(decision.scores.mean[0] == 0);
}

TEST_CASE("slowness costs a tenth as much when the window made progress") {
  Parameters parameters(testing::settings_with({}));
  parameters.arms[0].weights = {.rarity = 0.8, .throughput = 0.2};
  Telemetry window = window_with_bits(0);
  window.delta_rarity = 1e6;
  RewardBaseline idle_baseline = {.thrpt_ref = 4000};
  RewardBaseline busy_baseline = idle_baseline;
  const Reward idle = score_window(window, 0, parameters, false, idle_baseline);
  window.delta_bits = 1;
  const Reward busy = score_window(window, 0, parameters, false, busy_baseline);
  CHECK(idle.thrpt_ref == Approx(3997));
  CHECK(idle.value == Approx(0.8 - 0.2 * idle.thrpt_pen - 0.015));
  CHECK(busy.value == Approx(0.8 - 0.02 * idle.thrpt_pen));
}

TEST_CASE("the shared reward judges every arm by the latest windows, and edges above counts") {
  const Parameters parameters(testing::settings_with({{"AFL_ADARARE_REWARD", "shared"}}));
  RewardBaseline baseline;
  const auto term = [&](int arm, uint64_t bits, uint64_t edges) {
    Telemetry window = window_with_bits(bits);
    window.delta_edges = edges;
    return score_window(window, arm, parameters, false, baseline).edges_term;
  };
  for (int i = 0; i < 8; ++i) CHECK(term(0, 1000, 1000) == Approx(std::tanh(1)));
  CHECK(term(1, 1000, 0) == Approx(std::tanh(0.1)));
  for (int i = 0; i < 8; ++i) term(2, 5, 5);
  CHECK(term(0, 10, 10) == Approx(std::tanh(2)));
}

TEST_CASE("a scale follows the latest positive rates of its own arm") {
  const Parameters parameters(testing::settings_with({}));
  RewardBaseline baseline;
  const auto scale_after = [&](uint64_t bits, int arm = 0) {
    return score_window(window_with_bits(bits), arm, parameters, false, baseline).scale_edges;
  };
  for (uint64_t rate = 1; rate < 32; ++rate) CHECK(scale_after(5 * rate) == 50);
  CHECK(scale_after(0) == 50);
  CHECK(scale_after(5 * 32) == 28);
  CHECK(scale_after(5, 1) == 50);
  for (int i = 0; i < 1024; ++i) scale_after(5);
  CHECK(baseline.rates[0].edges == std::vector<double>(1024, 1));
}

TEST_CASE("the knobs of the five arms are those of the manual") {
  const auto arms = parameters_with().arms;
  CHECK(arms[0].knobs.energy_factor(1) == Approx(1.2 * 1.5));
  CHECK(arms[0].knobs.energy_factor(9) == Approx(1.2 * 2));
  CHECK(arms[1].knobs.energy_factor(1) == Approx(1.05 * (1 + 2 * std::log(3))));
  CHECK(arms[2].knobs.energy_factor(1) == Approx(1.1 * 2));
  CHECK(arms[3].knobs.energy_factor(0.5) == Approx(1.18));
  CHECK(arms[3].knobs.energy_factor(1) == Approx(1.18 * 1.4));
  CHECK(arms[4].knobs.energy_factor(9) == Approx(0.95));
  CHECK(arms[0].knobs.pick_factor(true, false) == 2);
  CHECK(arms[3].knobs.pick_factor(true, true) == 2);
  CHECK(arms[4].knobs.pick_factor(true, true) == 0.5);
  CHECK(arms[4].knobs.pick_factor(false, false) == 2);
}

TEST_CASE("A6 draws between the two best records and clips its sharing weight") {
  const State state = state_with_records({0.1, 0.3, 0.2, 0.9, 0.0, 1.0});
  const Choice likely =
      delegate(state, Parameters(testing::settings_with({})), Reason::kScore, 0.62);
  CHECK(likely.effective_arm == 3);
  CHECK(likely.pi == Approx(0.622459));
  CHECK(likely.sharing_weight == Approx(1 / 0.622459));
  const Choice unlikely =
      delegate(state, Parameters(testing::settings_with({})), Reason::kScore, 0.63);
  CHECK(unlikely.effective_arm == 1);
  CHECK(unlikely.sharing_weight == 2);
}

TEST_CASE("a window under A6 teaches A6 and its delegate and no other arm") {
  State state = state_with_records({});
  state.running = {.arm = kDelegator, .effective_arm = 2, .pi = 0.6, .sharing_weight = 1.5};
  Controller controller(parameters_with({{"AFL_BANDIT_DISCOUNT", "0.5"}}), state);
  controller.close_window(window_with_bits(10), 0);
  const auto& arms = controller.state().arms;
  CHECK(arms[kDelegator].pulls == 1.5);
  CHECK(arms[2].pulls == 2);
  CHECK(arms[2].total == Approx(1.5 * arms[kDelegator].total));
  CHECK(arms[2].windows == 2);
  CHECK(arms[0].pulls == 0.5);
}

TEST_CASE("near scores tie and go to the arm that finds more") {
  State state = state_with_records({});
  Scores scores = {.score = {0.48, 0.49, 0.5, 0.49, 0, 0}};
  CHECK(choose(state, scores, parameters_with(), 0).arm == 1);
  state.arms[0].bits_rate = 9;
  state.arms[3].bits_rate = 1;
  CHECK(choose(state, scores, parameters_with(), 0).arm == 3);
}

TEST_CASE("a stalled campaign revisits once in each period") {
  Controller controller(parameters_with());
  std::vector<int> revisits;
  for (int window = 1; window <= 100; ++window) {
    const Decision decision = controller.close_window(window_with_bits(0), 0.5);
    if (decision.next.reason != Reason::kRevisit) continue;
    revisits.push_back(window);
    CHECK(decision.next.arm != decision.ran.arm);
  }
  CHECK(revisits == std::vector{24, 60, 96});
}

TEST_CASE("a pending choice stands after a change of settings unless they rule it out") {
  State state = state_with_records({});
  state.running = delegate(state, Parameters(testing::settings_with({})), Reason::kScore, 0.9);
  const auto running = [&](const config::Environment& values) {
    return Controller(parameters_with(values), state).state().running;
  };
  CHECK(running({{"AFL_ADARARE_ALPHA", "2"}}) == state.running);
  CHECK(running({{"AFL_ADARARE_ENABLE_A6", "0"}}).arm != kDelegator);
}

}  // namespace
}  // namespace adarare::control
