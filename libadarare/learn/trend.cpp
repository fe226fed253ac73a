#include "libadarare/learn/trend.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libadarare/learn/moments.h"

namespace adarare::learn {
namespace {

// The variance of Mann-Kendall's S over the orderings of `count` distinct samples.
double pair_variance(double count) { return count * (count - 1) * (2 * count + 5) / 18; }

// The sum of the squared offsets of 0, 1, ..., count - 1 from their mean.
double position_squares(double count) { return count * (count * count - 1) / 12; }

}  // namespace

double mann_kendall_z(std::span<const double> series) {
  long balance = 0;  // rising pairs less falling ones
  for (size_t late = 1; late < series.size(); ++late) {
    for (size_t early = 0; early < late; ++early) {
      balance += (series[late] > series[early]) - (series[late] < series[early]);
    }
  }
  if (balance == 0) return 0;

  std::vector<double> sorted(series.begin(), series.end());
  std::sort(sorted.begin(), sorted.end());
  double variance = pair_variance(sorted.size());
  for (auto tie = sorted.begin(); tie != sorted.end();) {
    const auto next = std::upper_bound(tie, sorted.end(), *tie);
    variance -= pair_variance(next - tie);
    tie = next;
  }
  return (balance > 0 ? balance - 1 : balance + 1) / std::sqrt(variance);
}

double theil_sen_slope(std::span<const double> series) {
  if (series.size() < 2) return 0;
  std::vector<double> slopes;
  for (size_t late = 1; late < series.size(); ++late) {
    for (size_t early = 0; early < late; ++early) {
      slopes.push_back((series[late] - series[early]) / (late - early));
    }
  }
  const auto middle = slopes.begin() + slopes.size() / 2;
  std::nth_element(slopes.begin(), middle, slopes.end());
  if (slopes.size() % 2 == 1) return *middle;
  return (*middle + *std::max_element(slopes.begin(), middle)) / 2;
}

double least_squares_slope(std::span<const double> series) {
  if (series.size() < 2) return 0;
  const double centre = (series.size() - 1) / 2.0;
  double products = 0;
  // Measuring from the first sample makes the slope of a constant series exactly 0.
  for (size_t i = 0; i < series.size(); ++i) products += (i - centre) * (series[i] - series[0]);
  return products / position_squares(series.size());
}

double slope_variance(std::span<const double> series, double slope) {
  if (series.size() < 3) return 0;
  Moments residuals;
  for (size_t i = 0; i < series.size(); ++i) residuals.add(series[i] - slope * i);
  const double count = series.size();
  return residuals.variance() * (count - 1) / (count - 2) / position_squares(count);
}

}  // namespace adarare::learn
