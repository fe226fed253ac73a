#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace adarare::learn {

// A running mean and variance, by Welford's method.
class Moments {
 public:
  Moments() = default;
  explicit Moments(std::span<const double> samples) {
    for (const double sample : samples) add(sample);
  }

  void add(double sample) {
    const double offset = sample - mean_;
    mean_ += offset / static_cast<double>(++count_);
    squares_ += offset * (sample - mean_);
    deviation_ = std::sqrt(variance());
  }

  size_t count() const { return count_; }
  // 0 without samples.
  double mean() const { return mean_; }
  // The unbiased estimate; 0 with fewer than two samples.
  double variance() const { return count_ < 2 ? 0 : squares_ / static_cast<double>(count_ - 1); }
  double deviation() const { return deviation_; }

  // How many deviations `value` lies above the mean, within +-limit. 0 until the samples differ by
  // more than rounding.
  double standardise(double value, double limit) const {
    constexpr double kRounding = 1e-12;
    if (deviation_ < kRounding) return 0;
    return std::clamp((value - mean_) / deviation_, -limit, limit);
  }

 private:
  size_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // of the offsets from the mean
  double deviation_ = 0;
};

}  // namespace adarare::learn
