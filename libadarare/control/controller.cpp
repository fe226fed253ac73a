#include "libadarare/control/controller.h"

#include <utility>

#include "libadarare/control/selection.h"

namespace adarare::control {

Controller::Controller(const Parameters& parameters, State state)
    : parameters_(parameters), state_(std::move(state)) {
  // No row of the log holds this choice, so it must not depend on chance.
  if (state_.windows == 0 || !may_choose(parameters_, state_.running.arm)) {
    state_.running = choose(state_, score_arms(state_, parameters_), parameters_, 0);
  }
}

Decision Controller::close_window(const Telemetry& window, double draw) {
  Decision decision;
  decision.ran = state_.running;
  const int worker = decision.ran.effective_arm;
  const bool in_warmup = state_.windows < parameters_.warmup_pulls * parameters_.arms_in_play();
  decision.reward = score_window(window, worker, parameters_, in_warmup, state_.baseline);

  // The context after the window contains its outcome, so learning comes before remembering.
  learn_from(decision.ran, visible_context(state_.context, parameters_), decision.reward.value,
             parameters_.discount, state_.arms);
  remember(window);

  decision.context = visible_context(state_.context, parameters_);
  decision.scores = score_arms(state_, parameters_);
  decision.next = choose(state_, decision.scores, parameters_, draw);
  decision.ucb_score = decision.scores.score[decision.next.arm];
  if (decision.next.reason == Reason::kRevisit) state_.last_revisit_sec = state_.clock_sec;
  state_.running = decision.next;
  return decision;
}

void learn_from(const Choice& ran, const Context& context, double reward, double discount,
                std::array<ArmRecord, kArms>& arms) {
  for (ArmRecord& arm : arms) {
    arm.sums.forget(discount);
    arm.pulls *= discount;
    arm.total *= discount;
  }
  const auto teach = [&](ArmRecord& arm, double weight) {
    arm.sums.add(context, reward, weight);
    arm.pulls += weight;
    arm.total += weight * reward;
  };
  teach(arms.at(ran.arm), 1);
  if (ran.arm == kDelegator) teach(arms.at(ran.effective_arm), ran.sharing_weight);
}

void Controller::remember(const Telemetry& window) {
  const Context raw = raw_context(window);
  state_.context = state_.windows == 0 ? raw : smoothed_context(state_.context, raw);
  ++state_.windows;
  state_.clock_sec += window.time_sec;
  state_.windows_without_bits = window.delta_bits > 0 ? 0 : state_.windows_without_bits + 1;

  ArmRecord& arm = state_.arms[state_.running.arm];
  ++arm.windows;
  arm.last_throughput = window.throughput();
  arm.bits_rate += 0.1 * (window.bits_rate() - arm.bits_rate);
  if (!window.progress()) {
    ++arm.idleness;
  } else if (arm.idleness > 0) {
    --arm.idleness;
  }
}

}  // namespace adarare::control
