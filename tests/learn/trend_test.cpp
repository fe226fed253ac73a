#include "libadarare/learn/trend.h"

#include <cmath>
#include <vector>

#include "tests/harness/catch.h"

namespace adarare::learn {
namespace {

struct TrendReference {
  std::vector<double> series;
  double z;
  double theil_sen;
  double least_squares;
  double standard_error;
};

// From SciPy 1.10.1's theilslopes, linregress and kendalltau(method="asymptotic") against the
// positions. The last corrects for ties but not for continuity, so z is the normal quantile of its
// p-value times (|S| - 1) / |S|, where S is 35, -38, 1 and 2046.
std::vector<TrendReference> trend_references() {
  std::vector<double> window(84);
  for (int i = 0; i < 84; ++i) {
    const int steps = i * 37 % 11 + i / 6;
    window[i] = steps / 25.0;
  }
  return {
      {{0.1, 0.3, 0.2, 0.5, 0.4, 0.45, 0.8, 0.7, 0.95, 0.9},
       3.041052449399714,
       0.1,
       0.09212121212121212,
       0.011406988014981032},
      {{0.9, 0.5, 0.5, 0.7, 0, 0.5, 0.25, 0, 0, 0.25, 0, 0},
       -2.6748929445509333,
       -0.06904761904761905,
       -0.06958041958041959,
       0.01678066705573834},
      {{0, 0, 0, 1, 0, 0, 0, 0, 0.125, 0, 0}, 0, 0, -0.014772727272727274, 0.02975595178559521},
      {window, 7.91483113931116, 0.0072508214676889355, 0.006706489824845601,
       0.0005789451843093698},
  };
}

TEST_CASE("trends agree with SciPy") {
  const auto near = [](double value) { return Approx(value).epsilon(1e-10); };
  for (const auto& [series, z, theil_sen, least_squares, standard_error] : trend_references()) {
    CHECK(mann_kendall_z(series) == near(z));
    CHECK(theil_sen_slope(series) == near(theil_sen));
    CHECK(least_squares_slope(series) == near(least_squares));
    CHECK(std::sqrt(slope_variance(series, least_squares)) == near(standard_error));
  }
}

TEST_CASE("a short or constant series has no trend") {
  for (const size_t length : {0, 1, 2, 3, 84}) {
    const std::vector<double> series(length, 0.3);
    CHECK(mann_kendall_z(series) == 0);
    CHECK(theil_sen_slope(series) == 0);
    CHECK(least_squares_slope(series) == 0);
    CHECK(slope_variance(series, 0) == 0);
  }
}

}  // namespace
}  // namespace adarare::learn
