#include "libadarare/learn/ridge.h"

// Vector code adds in an order that depends on the processor, and a log must replay anywhere.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>

namespace adarare::learn {
namespace {

using MatrixView = Eigen::Map<Eigen::MatrixXd>;
using VectorView = Eigen::Map<Eigen::VectorXd>;
using StackVector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::ColMajor, kMostFeatures>;

Eigen::Map<const Eigen::VectorXd> as_vector(std::span<const double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

}  // namespace

void RidgeSums::add(std::span<const double> x, double reward, double weight) {
  const auto sample = as_vector(x);
  MatrixView(gram.data(), sample.size(), sample.size()) += weight * sample * sample.transpose();
  VectorView(moment.data(), sample.size()) += weight * reward * sample;
}

void RidgeSums::forget(double discount) {
  for (double& sum : gram) sum *= discount;
  for (double& sum : moment) sum *= discount;
}

RidgeFit::RidgeFit(const RidgeSums& sums, double ridge)
    : factor_(sums.gram), coefficients_(sums.moment.size()) {
  const auto moment = as_vector(sums.moment);
  MatrixView matrix(factor_.data(), moment.size(), moment.size());
  matrix.diagonal().array() += ridge;
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(matrix);
  VectorView(coefficients_.data(), moment.size()) = in_place.solve(moment);
}

Estimate RidgeFit::predict(std::span<const double> x) const {
  const auto sample = as_vector(x);
  StackVector whitened = sample;
  Eigen::Map<const Eigen::MatrixXd>(factor_.data(), sample.size(), sample.size())
      .triangularView<Eigen::Lower>()
      .solveInPlace(whitened);
  return {as_vector(coefficients_).dot(sample), whitened.norm()};
}

}  // namespace adarare::learn
