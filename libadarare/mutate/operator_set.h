#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "libadarare/mutate/operators.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {

// An on/off bit for each operator: those of kPlainOperators, then those of kTokenOperators.
struct OperatorSet {
  uint32_t bits = 0;
  static_assert(kPlainOperators.size() + kTokenOperators.size() <= 32);

  bool empty() const { return bits == 0; }
  OperatorSet flipped(size_t index) const { return {bits ^ uint32_t{1} << index}; }
  bool operator==(const OperatorSet&) const = default;

  // Each that is on is as likely as the next. The set must not be empty.
  size_t pick(Random& random) const {
    uint32_t rest = bits;
    for (uint64_t skip = random.below(std::popcount(bits)); skip > 0; --skip) rest &= rest - 1;
    return std::countr_zero(rest);
  }
};

}  // namespace adarare::mutate
