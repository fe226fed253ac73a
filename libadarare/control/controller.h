// The controller is a contextual bandit. For each window (window.h) it computes a reward
// (reward.h), trains the linear model of the arm that ran (arms.h), updates the context
// (context.h), scores all arms (scores.h) and picks the next (selection.h, delegation.h). It reads
// no clock and draws no random number, so the same telemetry and draws always give the same
// decisions, which is what lets a log be replayed.
#pragma once

#include "libadarare/control/parameters.h"
#include "libadarare/control/scores.h"
#include "libadarare/control/state.h"

namespace adarare::control {

// All that follows from one window.
struct Decision {
  Choice ran;
  Reward reward;
  Context context{};  // after the window: what the next choice saw
  Scores scores;
  Choice next;
  double ucb_score = 0;
};

// The one model update. `context` is what the models saw when they made the choice `ran`.
void learn_from(const Choice& ran, const Context& context, double reward, double discount,
                std::array<ArmRecord, kArms>& arms);

class Controller {
 public:
  // Goes on from `state`. Its pending choice stands unless these parameters rule it out.
  explicit Controller(const Parameters& parameters, State state = {});

  // Scores the window, learns from it, and picks the next arm. `draw` is uniform in [0, 1).
  Decision close_window(const Telemetry& window, double draw);

  // Those of the arm that is really running.
  const Knobs& knobs() const { return parameters_.arms[state_.running.effective_arm].knobs; }
  const Parameters& parameters() const { return parameters_; }
  const State& state() const { return state_; }

 private:
  void remember(const Telemetry& window);

  Parameters parameters_;
  State state_;
};

}  // namespace adarare::control
