#include "libadarare/learn/sampling.h"

#include <cmath>
#include <functional>
#include <map>

#include "tests/harness/catch.h"

namespace adarare::learn {
namespace {

// The margin is over four standard errors.
void check_distribution(const std::function<double()>& draw, const std::map<double, double>& cdf) {
  constexpr int kDraws = 50'000;
  for (const auto& [point, probability] : cdf) {
    double below = 0;
    for (int i = 0; i < kDraws; ++i) below += draw() < point;
    CHECK(below / kDraws == Approx(probability).margin(0.01));
  }
}

TEST_CASE("normal and Beta draws follow SciPy's distribution functions") {
  Random random(1);
  check_distribution([&] { return draw_normal(random); },
                     {{-2, 0.02275}, {0.5, 0.69146}, {1, 0.84134}});
  check_distribution([&] { return draw_beta(random, 1, 1); }, {{0.1, 0.1}, {0.7, 0.7}});
  check_distribution([&] { return draw_beta(random, 2, 5); },
                     {{0.1, 0.11427}, {0.3, 0.57983}, {0.6, 0.95904}});
  check_distribution([&] { return draw_beta(random, 1, 40.5); },
                     {{0.005, 0.18373}, {0.02, 0.55878}, {0.08, 0.96585}});
}

TEST_CASE("Gumbel noise picks the higher of two scores as softmax does") {
  Random random(2);
  const auto difference = [&] {
    const double first = draw_gumbel(random);
    return first - draw_gumbel(random);
  };
  check_distribution(difference, {{0, 0.5}, {std::log(3), 0.75}, {std::log(9), 0.9}});
}

}  // namespace
}  // namespace adarare::learn
