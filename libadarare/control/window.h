// Gathers the telemetry of the window in progress. Time is passed in, from a monotonic clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "libadarare/control/telemetry.h"

namespace adarare::control {

using Clock = std::chrono::steady_clock;

class Window {
 public:
  Window(Clock::time_point start, Clock::duration length) : start_(start), length_(length) {}

  void count_execution(bool timed_out) {
    ++telemetry_.execs;
    telemetry_.timeouts += timed_out ? 1 : 0;
  }

  void count_new_bits(uint64_t entries) { telemetry_.delta_bits += entries; }

  // One sampled execution, which stands for `weight` of them.
  void count_rarity(double rarity, uint64_t weight) {
    rarity_sum_ += rarity * static_cast<double>(weight);
    rarity_weight_ += static_cast<double>(weight);
  }

  // The gain of one CmpLog run. Small ones are noise, and a few large ones must not swamp the rest.
  void count_cmp_gain(double gain) {
    constexpr double kLeastGain = 0.25;
    constexpr double kMostPerWindow = 8;
    if (gain < kLeastGain) return;
    telemetry_.cmp_progress = std::min(telemetry_.cmp_progress + gain, kMostPerWindow);
  }

  bool is_due(Clock::time_point now) const { return now - start_ >= length_; }

  // Ends this window and starts the next. The queue's counts are left for the caller to fill in.
  Telemetry close(Clock::time_point now) {
    Telemetry closed = telemetry_;
    closed.time_sec = std::chrono::duration<double>(now - start_).count();
    if (rarity_weight_ > 0) {
      closed.delta_rarity = rarity_sum_ / rarity_weight_ * static_cast<double>(closed.execs);
    }
    *this = Window(now, length_);
    return closed;
  }

 private:
  Clock::time_point start_;
  Clock::duration length_;
  Telemetry telemetry_;
  double rarity_sum_ = 0;
  double rarity_weight_ = 0;
};

}  // namespace adarare::control
