// An arm is one way to fuzz: a strategy for the search, four knobs for havoc and for afl-fuzz's
// queue, and the weights by which its windows are judged.
#pragma once

#include <string>

#include "libadarare/config/settings.h"
#include "libadarare/schedule/strategy.h"

namespace adarare::control {

// Ids count from 0, so A1 is 0. The last arm, A6, has no knobs and delegates to one of the others.
constexpr int kKnobArms = config::kKnobArms;
constexpr int kDelegator = kKnobArms;
constexpr int kArms = kKnobArms + 1;

enum class BoostShape { kLinear, kLog, kTail };

// The defaults change nothing.
struct Knobs {
  double token_percent = 0;
  double havoc = 1;
  double favored = 1;
  double unfuzzed = 1;
  BoostShape boost_shape = BoostShape::kLinear;
  double boost_gain = 0;
  double boost_cap = 1;
  schedule::Strategy strategy;

  // Multiplies a seed's chance of being picked.
  double pick_factor(bool is_favored, bool is_fuzzed) const;
  // Multiplies a seed's energy. `z` is its rarity over the queue's 90th percentile.
  double energy_factor(double z) const;
};

struct RewardWeights {
  // These four sum to 1, unless all are 0.
  double edges = 0;
  double rarity = 0;
  double throughput = 0;
  double cmp = 0;

  double idle = 1;
};

struct Arm {
  Knobs knobs;
  RewardWeights weights;
};

// With the ablation switches applied.
Arm read_arm(const config::Settings& settings, int id);

// "A1" for id 0.
std::string arm_name(int id);

}  // namespace adarare::control
