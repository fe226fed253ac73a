// Scores a window from 0 to 1, against what is usual: either for the arm that ran it, or of late
// for all arms alike.
#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "libadarare/control/parameters.h"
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

// The latest positive rates, oldest first.
struct RateHistory {
  std::vector<double> edges;
  std::vector<double> rarity;
  std::vector<double> cmp;

  bool operator==(const RateHistory&) const = default;
  static auto fields(auto& self) { return std::tie(self.edges, self.rarity, self.cmp); }
};

// What the reward remembers between windows.
struct RewardBaseline {
  double thrpt_ref = 0;  // 0 before the first window
  std::array<RateHistory, kKnobArms> rates;
  RateHistory shared_rates;

  bool operator==(const RewardBaseline&) const = default;
  static auto fields(auto& self) { return std::tie(self.thrpt_ref, self.rates, self.shared_rates); }
};

// Adds the window to the baseline, then scores it. `arm` is the one that really ran.
Reward score_window(const Telemetry& window, int arm, const Parameters& parameters, bool in_warmup,
                    RewardBaseline& baseline);

}  // namespace adarare::control
