// All that the controller remembers. It is plain data, so a checkpoint can hold it exactly.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "libadarare/control/context.h"
#include "libadarare/control/reward.h"
#include "libadarare/learn/ridge.h"

namespace adarare::control {

enum class Reason : uint8_t { kWarmup, kRevisit, kScore, kPolicy };
constexpr std::array<std::string_view, 4> kReasonNames = {"warmup", "revisit", "score", "policy"};

struct Choice {
  int arm = 0;
  int effective_arm = 0;  // differs from `arm` only under A6
  double pi = 0;          // under A6, the probability that its delegate had
  double sharing_weight = 0;
  Reason reason = Reason::kWarmup;
  double draw = 0;  // 0 if the choice had no random part

  bool operator==(const Choice&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.arm, self.effective_arm, self.pi, self.sharing_weight, self.reason,
                    self.draw);
  }
};

struct ArmRecord {
  // Discounted, and shared with a delegate.
  learn::RidgeSums sums{kContextNames.size()};
  double pulls = 0;
  double total = 0;

  // Of the windows for which this arm itself was chosen.
  uint64_t windows = 0;
  uint64_t idleness = 0;
  double last_throughput = 0;
  double bits_rate = 0;  // a moving average

  double mean_reward() const { return pulls > 0 ? total / pulls : 0; }

  bool operator==(const ArmRecord&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.sums, self.pulls, self.total, self.windows, self.idleness,
                    self.last_throughput, self.bits_rate);
  }
};

struct State {
  uint64_t windows = 0;
  uint64_t windows_without_bits = 0;  // in a row
  double clock_sec = 0;               // the sum of the windows' lengths: the only clock
  double last_revisit_sec = 0;        // 0 before the first revisit
  Context context{};
  RewardBaseline baseline;
  std::array<ArmRecord, kArms> arms;
  Choice running;

  bool operator==(const State&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.windows, self.windows_without_bits, self.clock_sec, self.last_revisit_sec,
                    self.context, self.baseline, self.arms, self.running);
  }
};

}  // namespace adarare::control
