#pragma once

#include <algorithm>
#include <chrono>

#include "libadarare/exec/execution.h"

namespace adarare::exec {

// A hang that is known costs the whole timeout each time that a mutant meets it, and one mutant in
// a thousand is enough to take most of a campaign. So runs that are far slower than their seeds may
// finish only while they have had less than a share of the time.
class Patience {
 public:
  explicit Patience(Duration timeout) : most_(kTimeoutsSavedUp * timeout), credit_(most_) {}

  // The time after which a mutant of such a seed is slow.
  static Duration slow_beside(double seed_seconds) {
    constexpr double kFarSlower = 8;
    // A shorter delay may be the system's.
    constexpr std::chrono::milliseconds kLeast{4};
    const std::chrono::duration<double> slow(kFarSlower * seed_seconds);
    return std::max<Duration>(kLeast, std::chrono::duration_cast<Duration>(slow));
  }

  bool is_left() const { return credit_ > Duration::zero(); }

  // Of every mutant.
  void spend(Duration time, bool was_waited_for) {
    credit_ = std::min(credit_ + time / kPartsOfTime, most_) - (was_waited_for ? time : Duration());
  }

 private:
  static constexpr int kPartsOfTime = 10;
  static constexpr int kTimeoutsSavedUp = 4;

  Duration most_;
  Duration credit_;
};

}  // namespace adarare::exec
