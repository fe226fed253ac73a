// Ridge regression with a confidence width, as LinUCB uses it.
//
// The sums hold only the data. The penalty joins when they are fitted, as A = gram + ridge * I. So
// forgetting is a plain scaling, A stays positive definite whatever the data, and the penalty can
// change without losing what was learned.
//
// learn/ is the maths that the controller and the ensemble share, with no clock, files or
// randomness of its own. This is the model of both. fourier.h and projection.h transform its
// inputs, moments.h, quantile.h and trend.h summarise samples, and sampling.h makes the draws.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

namespace adarare::learn {

constexpr size_t kMostFeatures = 64;

struct RidgeSums {
  explicit RidgeSums(size_t features = 0) : gram(features * features), moment(features) {}

  void add(std::span<const double> x, double reward, double weight = 1);
  // Scales down every sample so far.
  void forget(double discount);

  bool operator==(const RidgeSums&) const = default;
  static auto fields(auto& self) { return std::tie(self.gram, self.moment); }

  std::vector<double> gram;    // the sum of x x^T
  std::vector<double> moment;  // the sum of reward * x
};

struct Estimate {
  double mean = 0;   // (A^-1 b)^T x
  double width = 0;  // sqrt(x^T A^-1 x)
};

// Fitting takes a Cholesky factorisation; predicting from a fit is cheap and does not allocate.
class RidgeFit {
 public:
  // `ridge` must be positive, and the sums have at most kMostFeatures features.
  RidgeFit(const RidgeSums& sums, double ridge);

  Estimate predict(std::span<const double> x) const;
  const std::vector<double>& coefficients() const { return coefficients_; }

 private:
  std::vector<double> factor_;  // L, where A = L L^T
  std::vector<double> coefficients_;
};

}  // namespace adarare::learn
