// Scores a window from 0 to 1, against what the arm that ran it usually achieves.
#pragma once

#include <array>
#include <vector>

#include "libadarare/control/arms.h"
#include "libadarare/control/telemetry.h"

namespace adarare::control {

// The members are named as the log's columns are.
struct Reward {
  double thrpt_ref = 0;
  double thrpt_pen = 0;
  double scale_edges = 0;
  double scale_rarity = 0;
  double scale_cmp = 0;
  double edges_term = 0;
  double rarity_term = 0;
  double cmplog_term = 0;
  double value = 0;
};

// One arm's latest positive rates, oldest first.
struct RateHistory {
  std::vector<double> edges;
  std::vector<double> rarity;
  std::vector<double> cmp;

  bool operator==(const RateHistory&) const = default;
};

// What the reward remembers between windows.
struct RewardBaseline {
  double thrpt_ref = 0;  // 0 before the first window
  std::array<RateHistory, kKnobArms> rates;

  bool operator==(const RewardBaseline&) const = default;
};

// Adds the window to the baseline, then scores it. `arm` is the one that really ran.
Reward score_window(const Telemetry& window, int arm, const RewardWeights& weights, bool in_warmup,
                    RewardBaseline& baseline);

}  // namespace adarare::control
