#include "libadarare/learn/ridge.h"

#include <array>
#include <cmath>

#include "libadarare/learn/quantile.h"
#include "libadarare/support/random.h"
#include "tests/harness/catch.h"

namespace adarare::learn {
namespace {

TEST_CASE("a ridge fit matches a system solved by hand") {
  // A = [[3, 2], [2, 5]] and b = [3, 4], so the inverse of A is [[5, -2], [-2, 3]] / 11.
  RidgeSums sums(2);
  sums.add(std::array{1.0, 2.0}, 2);
  sums.add(std::array{1.0, 0.0}, 1);
  const Estimate estimate = RidgeFit(sums, 1).predict(std::array{1.0, 1.0});
  CHECK(estimate.mean == Approx(13.0 / 11));
  CHECK(estimate.width == Approx(std::sqrt(4.0 / 11)));
}

TEST_CASE("a ridge sample of weight two counts twice") {
  RidgeSums weighted(2);
  RidgeSums repeated(2);
  weighted.add(std::array{0.5, 2.0}, 0.25, 2);
  for (int i = 0; i < 2; ++i) repeated.add(std::array{0.5, 2.0}, 0.25);
  CHECK(weighted == repeated);
}

TEST_CASE("a ridge model that forgets follows a changing target and returns to its prior") {
  RidgeSums sums(2);
  Random random(1);
  for (const double slope : {0.8, -0.3}) {
    for (int i = 0; i < 1000; ++i) {
      const std::array x = {1.0, random.uniform()};
      sums.forget(0.99);
      sums.add(x, 0.5 + slope * x[1]);
    }
    CHECK(RidgeFit(sums, 0.001).coefficients()[1] == Approx(slope).margin(0.01));
  }
  sums.forget(1e-30);
  CHECK(RidgeFit(sums, 4).predict(std::array{1.0, 0.0}).width == Approx(0.5));
}

TEST_CASE("a quantile is a sample and rounds its rank down") {
  CHECK(quantile({}, 0.9) == 0);
  CHECK(quantile({7}, 0.9) == 7);
  CHECK(quantile({9, 1, 8, 2, 7, 3, 6, 4, 5, 10}, 0.9) == 9);
  CHECK(quantile({9, 1, 8, 2, 7, 3, 6, 4, 5, 10, 11}, 0.9) == 10);
}

}  // namespace
}  // namespace adarare::learn
