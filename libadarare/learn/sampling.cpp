#include "libadarare/learn/sampling.h"

#include <cmath>

namespace adarare::learn {
namespace {

// Uniform in (0, 1), so that its logarithm is finite and not zero.
double draw_open_unit(Random& random) {
  return (static_cast<double>(random.next() >> 12) + 0.5) * 0x1p-52;
}

}  // namespace

// Marsaglia's polar method.
double draw_normal(Random& random) {
  while (true) {
    const double x = 2 * random.uniform() - 1;
    const double y = 2 * random.uniform() - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * std::sqrt(-2 * std::log(square) / square);
  }
}

// Marsaglia and Tsang's rejection method, which holds for a shape of at least 1.
double draw_gamma(Random& random, double shape) {
  const double centre = shape - 1.0 / 3;
  while (true) {
    const double normal = draw_normal(random);
    const double root = 1 + normal / std::sqrt(9 * centre);
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double bound = normal * normal / 2 + centre * (1 - cube + std::log(cube));
    if (std::log(draw_open_unit(random)) < bound) return centre * cube;
  }
}

double draw_beta(Random& random, double alpha, double beta) {
  const double successes = draw_gamma(random, alpha);
  return successes / (successes + draw_gamma(random, beta));
}

double draw_gumbel(Random& random) { return -std::log(-std::log(draw_open_unit(random))); }

}  // namespace adarare::learn
