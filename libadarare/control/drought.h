#pragma once

#include <algorithm>
#include <cstdint>

namespace adarare::control {

// How far the edges have dried up, from 0 to 1. The stages for a plateau get time in proportion.
class Drought {
 public:
  // Of the window that has just closed. Returns the level for the next.
  double measure(uint64_t new_edges, uint64_t covered, double seconds) {
    const double growth = static_cast<double>(new_edges) /
                          std::max(static_cast<double>(covered) * seconds, kLeastExposure);
    level_ += kRate * (1 / (1 + growth / kHalfDryGrowth) - level_);
    return level_ < kLeastLevel ? 0 : level_;
  }

 private:
  // Of the edges, each second: 3% a minute.
  static constexpr double kHalfDryGrowth = 0.0005;
  static constexpr double kRate = 0.5;
  // Below this the stages are off, and cost nothing.
  static constexpr double kLeastLevel = 0.1;
  static constexpr double kLeastExposure = 1e-9;

  double level_ = 0;
};

}  // namespace adarare::control
