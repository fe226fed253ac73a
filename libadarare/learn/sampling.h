// Draws from continuous distributions, by methods that are the same in every standard library.
#pragma once

#include "libadarare/support/random.h"

namespace adarare::learn {

// Mean 0 and variance 1.
double draw_normal(Random& random);

// With scale 1. The shape must be at least 1.
double draw_gamma(Random& random, double shape);

// Both shapes must be at least 1.
double draw_beta(Random& random, double alpha, double beta);

// Add one to each of several scores, and the highest sum is a draw from the scores' softmax.
double draw_gumbel(Random& random);

}  // namespace adarare::learn
