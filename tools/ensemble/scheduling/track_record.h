// One engine's finished turns, and the signals that follow from them.
#pragma once

#include <span>

#include "libadarare/learn/moments.h"
#include "tools/ensemble/scheduling/turn.h"

namespace adarare::scheduling {

constexpr size_t kRewardWindow = 84;

// The mean of the last `count` samples, or of all if there are fewer.
double recent_mean(std::span<const double> samples, size_t count);

class TrackRecord {
 public:
  TrackRecord(int64_t turn_ms, int64_t budget_ms);

  void add(const Turn& turn);

  // Only the two clocks move between turns. Every other signal was latched by add().
  Context context(int64_t now_ms, bool running) const;

  size_t turns() const { return turns_; }
  // The last kRewardWindow rewards, oldest first.
  std::span<const double> rewards() const { return rewards_; }
  double trend_z() const { return trend_z_; }

 private:
  struct Finds {
    int64_t start_ms;
    int64_t end_ms;
    uint64_t edges;
  };

  void latch_rewards(double reward);
  void latch_velocity(const Turn& turn);
  void latch_code(const Outcome& outcome);

  int64_t turn_ms_;
  int64_t budget_ms_;
  size_t turns_ = 0;
  size_t barren_turns_ = 0;
  int64_t last_end_ms_ = 0;
  double trend_z_ = 0;
  std::vector<double> rewards_;
  std::vector<Finds> recent_finds_;
  Signals latched_{};
  std::array<learn::Moments, kSignalCount> seen_;
};

}  // namespace adarare::scheduling
