// Random Fourier features (Rahimi and Recht, 2007). The dot product of two points' features
// approximates the Gaussian kernel exp(-|x - y|^2 / (2 bandwidth^2)), so a linear model on them
// fits smooth functions of the points.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "libadarare/support/random.h"

namespace adarare::learn {

class FourierFeatures {
 public:
  FourierFeatures(size_t inputs, size_t features, double bandwidth, Random random);

  // Both spans must have the sizes given to the constructor.
  void expand(std::span<const double> point, std::span<double> features) const;

 private:
  std::vector<double> frequencies_;  // one row for each input
  std::vector<double> phases_;
};

}  // namespace adarare::learn
