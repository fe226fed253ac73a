// Reduces a linear model to a few directions of its input.
#pragma once

#include <span>
#include <vector>

#include "libadarare/learn/ridge.h"

namespace adarare::learn {

// Vectors of one length.
using Rows = std::vector<std::vector<double>>;

// The leading right singular vectors of a matrix with at least one row and `count` columns.
Rows leading_directions(const Rows& matrix, size_t count);

// Writes the point's coordinate along each direction.
void project(const Rows& directions, std::span<const double> point, std::span<double> coordinates);

// The sums that the same samples would have given, had each been projected.
RidgeSums project(const Rows& directions, const RidgeSums& sums);

}  // namespace adarare::learn
