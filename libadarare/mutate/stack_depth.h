#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "libadarare/support/random.h"

namespace adarare::mutate {

inline constexpr double kMaxStackFactor = 64;

// How many steps to apply to one input: at least one. Shallow stacks keep the input valid and deep
// ones escape a plateau, so each scale is as likely as the next. A short input has fewer scales,
// because a deep stack would leave nothing of it.
//
// `factor` multiplies the mean. Below 1 it works on the steps after the first, which cannot be
// dropped, and is exact until only that one is left.
inline uint64_t pick_stack_depth(Random& random, size_t input_size, double factor) {
  const uint64_t scales = input_size < 16 ? 2 : input_size < 64 ? 3 : input_size < 8192 ? 4 : 5;
  const auto further = static_cast<double>(random.below(uint64_t{2} << random.below(scales)));
  if (factor >= 1) return random.round((1 + further) * std::min(factor, kMaxStackFactor));

  // A scale of 2^k has (2^k - 1) / 2 further steps on average, for k from 1 to `scales`.
  const double mean_further = ((uint64_t{2} << scales) - 2 - scales) / (2.0 * scales);
  const double wanted_further = factor * (1 + mean_further) - 1;
  return wanted_further > 0 ? 1 + random.round(further * wanted_further / mean_further) : 1;
}

}  // namespace adarare::mutate
