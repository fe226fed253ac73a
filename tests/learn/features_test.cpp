#include <cmath>
#include <numeric>

#include "libadarare/learn/fourier.h"
#include "libadarare/learn/moments.h"
#include "libadarare/learn/projection.h"
#include "tests/harness/catch.h"

namespace adarare::learn {
namespace {

TEST_CASE("moments standardise within a limit, even far from zero") {
  const Moments moments(std::vector{1e9 + 1, 1e9 + 3, 1e9 + 5});
  CHECK(moments.mean() == 1e9 + 3);
  CHECK(moments.variance() == 4);
  CHECK(moments.standardise(1e9 + 6, 5) == 1.5);
  CHECK(moments.standardise(0, 5) == -5);
  CHECK(moments.standardise(2e9, 5) == 5);
}

TEST_CASE("samples without a spread standardise everything to zero") {
  CHECK(Moments().standardise(7, 5) == 0);
  CHECK(Moments(std::vector{0.3}).standardise(7, 5) == 0);
  CHECK(Moments(std::vector{0.3, 0.1 + 0.2}).standardise(7, 5) == 0);
}

TEST_CASE("Fourier features approximate the Gaussian kernel") {
  constexpr size_t kFeatures = 20'000;
  const FourierFeatures fourier(2, kFeatures, 4, Random(1));
  std::vector<double> here(kFeatures);
  std::vector<double> there(kFeatures);
  fourier.expand(std::vector{1.0, -2.0}, here);
  for (const double distance : {0.0, 2.5, 5.0, 15.0}) {
    fourier.expand(std::vector{1 + 0.6 * distance, -2 - 0.8 * distance}, there);
    CHECK(std::inner_product(here.begin(), here.end(), there.begin(), 0.0) ==
          Approx(std::exp(-distance * distance / 32)).margin(0.03));
  }
}

TEST_CASE("leading directions come strongest first") {
  const Rows directions = leading_directions({{0, 0, 1}, {3, 4, 0}, {-6, -8, 0}}, 2);
  CHECK(std::abs(0.6 * directions[0][0] + 0.8 * directions[0][1]) == Approx(1));
  CHECK(std::abs(directions[1][2]) == Approx(1));
}

TEST_CASE("projected sums are the sums of the projected samples") {
  const Rows directions = {{1, 2, 0}, {0, -1, 3}};
  RidgeSums whole(3);
  RidgeSums expected(2);
  for (const auto& sample : Rows{{1, 2, 3}, {-4, 0, 5}, {2, 2, -1}}) {
    std::vector<double> coordinates(2);
    project(directions, sample, coordinates);
    whole.add(sample, sample[0]);
    expected.add(coordinates, sample[0]);
  }
  CHECK(project(directions, whole) == expected);
}

}  // namespace
}  // namespace adarare::learn
