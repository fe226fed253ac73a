// Measures how much closer a CmpLog run brought the program's comparisons to equality.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace adarare::feedback {

class ComparisonProgress {
 public:
  static constexpr size_t kSites = 1 << 16;

  // The first sight of a site only sets its baseline.
  void observe(uint32_t site, uint64_t distance, uint32_t matched_bytes) {
    Best& best = best_[site % kSites];
    if (best.seen) {
      distance = std::min(distance, best.distance);
      matched_bytes = std::max(matched_bytes, best.matched_bytes);
      distance_fallen_ += static_cast<double>(best.distance - distance);
      bytes_gained_ += matched_bytes - best.matched_bytes;
    }
    best = {distance, matched_bytes, true};
  }

  // The gain of the sites observed since the last call.
  double finish_run() {
    return std::log1p(std::exchange(distance_fallen_, 0)) +
           0.5 * std::log1p(std::exchange(bytes_gained_, 0));
  }

 private:
  struct Best {
    uint64_t distance = 0;
    uint32_t matched_bytes = 0;
    bool seen = false;
  };

  std::vector<Best> best_ = std::vector<Best>(kSites);
  double distance_fallen_ = 0;
  double bytes_gained_ = 0;
};

}  // namespace adarare::feedback
