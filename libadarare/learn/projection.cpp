#include "libadarare/learn/projection.h"

#include <algorithm>
#include <numeric>

// As in ridge.cpp.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/SVD>

namespace adarare::learn {

Rows leading_directions(const Rows& matrix, size_t count) {
  // M^T M has M's right singular vectors, and being square it spares Eigen's QR step, which is slow
  // to compile.
  const Eigen::Index size = matrix.front().size();
  RidgeSums square(size);
  for (const auto& row : matrix) square.add(row, 0);
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(
      Eigen::MatrixXd::Map(square.gram.data(), size, size), Eigen::ComputeFullV);

  Rows directions;
  for (size_t i = 0; i < count; ++i) {
    const double* column = svd.matrixV().col(i).data();
    directions.emplace_back(column, column + size);
  }
  return directions;
}

void project(const Rows& directions, std::span<const double> point, std::span<double> coordinates) {
  for (size_t i = 0; i < directions.size(); ++i) {
    coordinates[i] = std::inner_product(point.begin(), point.end(), directions[i].begin(), 0.0);
  }
}

RidgeSums project(const Rows& directions, const RidgeSums& sums) {
  const size_t before = sums.moment.size();
  const size_t after = directions.size();
  RidgeSums projected(after);
  project(directions, sums.moment, projected.moment);

  Rows gram;
  for (auto row = sums.gram.begin(); row != sums.gram.end(); row += before) {
    gram.emplace_back(row, row + before);
  }
  std::vector<double> image(before);
  for (size_t i = 0; i < after; ++i) {
    project(gram, directions[i], image);
    project(directions, image, std::span(projected.gram).subspan(i * after, after));
  }
  return projected;
}

}  // namespace adarare::learn
