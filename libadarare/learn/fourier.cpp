#include "libadarare/learn/fourier.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "libadarare/learn/sampling.h"

namespace adarare::learn {

FourierFeatures::FourierFeatures(size_t inputs, size_t features, double bandwidth, Random random)
    : frequencies_(inputs * features), phases_(features) {
  for (double& frequency : frequencies_) frequency = draw_normal(random) / bandwidth;
  for (double& phase : phases_) phase = 2 * std::numbers::pi * random.uniform();
}

void FourierFeatures::expand(std::span<const double> point, std::span<double> features) const {
  std::copy(phases_.begin(), phases_.end(), features.begin());
  auto frequency = frequencies_.begin();
  for (const double input : point) {
    for (double& angle : features) angle += input * *frequency++;
  }
  const double scale = std::sqrt(2.0 / features.size());
  for (double& feature : features) feature = scale * std::cos(feature);
}

}  // namespace adarare::learn
