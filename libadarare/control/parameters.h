// The settings that decisions depend on, as plain values.
#pragma once

#include <array>
#include <cstdint>

#include "libadarare/config/settings.h"
#include "libadarare/control/arms.h"

namespace adarare::control {

enum class Policy { kLinUcb, kRandom, kRoundRobin, kStatic };

struct Parameters {
  explicit Parameters(const config::Settings& settings);

  // The policy chooses among the ids below this.
  int arms_in_play() const { return policy == Policy::kLinUcb && delegation ? kArms : kKnobArms; }

  Policy policy;
  int static_arm;
  double discount;
  double alpha;
  double ridge;
  uint64_t warmup_pulls;
  double revisit_sec;
  bool delegation;
  bool rarity_context;
  bool constant_context;
  bool shared_reward;
  std::array<Arm, kKnobArms> arms;
};

}  // namespace adarare::control
