// The changes that the solver tries. Each is made to a copy of the seed, and costs one execution.
#pragma once

#include <cstdint>
#include <variant>

#include "libadarare/mutate/mutant.h"
#include "libadarare/search/targets.h"

namespace adarare::search {

// Changes every byte of a range, to see which targets depend on it.
struct Scramble {
  uint32_t offset = 0;
  uint32_t length = 0;
  bool gently = false;  // by the lowest bit, which is likelier to get past an earlier check
};

enum class ByteOrder : uint8_t { kLittle, kBig };

// An integer in the input that a target's left - right follows linearly.
struct Lever {
  uint32_t offset = 0;  // of its lowest byte
  int64_t slope = 1;
  ByteOrder order = ByteOrder::kLittle;
  bool order_is_known = false;
};

// Moves a lever as far as it takes to turn the target, or to reach one case of its switch.
struct Pull {
  TargetId target = 0;
  Lever lever;
  uint32_t case_index = 0;
  uint32_t misses_left = 1;  // before the other cases are given up
};

// Where the input holds one operand as text, puts the other in its place.
struct Substitute {
  TargetId target = 0;
  Side found = Side::kLeft;
  uint32_t offset = 0;
  uint32_t length = 0;  // how many bytes to take out; 0 overwrites instead
};

// Flips one bit near a byte that sways the target in no linear way, and keeps it if that brings
// the operands closer.
struct Climb {
  TargetId target = 0;
  uint32_t offset = 0;
  uint32_t step = 0;
  uint64_t distance = 0;  // the least so far
  bool has_gained = false;
};

// Gives such a byte every value, for a switch.
struct Sweep {
  TargetId target = 0;
  uint32_t offset = 0;
  uint32_t flipped_bits = 1;
};

// Runs an input that has just turned a target again, to see the comparisons that come next.
struct LookAhead {
  TargetId target = 0;
  uint32_t offset = 0;  // of the last byte that was changed for that
};

struct Experiment {
  std::variant<Scramble, Pull, Substitute, Climb, Sweep, LookAhead> change;
  // 0 starts from the seed. Any other number names a kept result of earlier experiments.
  uint32_t basis = 0;
};

// Adds to the integer, carrying over at most `width` bytes. Returns whether it carried at all.
bool add_at(mutate::Mutant& input, const Lever& lever, unsigned width, int64_t amount);

// By how much a lever must move. 0 if it cannot do the job.
int64_t amount_to_pull(const Pull& pull, const ComparisonSite& site, const Comparison& seen);

void substitute(mutate::Mutant& input, const Substitute& change, const Target& target,
                const ComparisonSite& site);

// The decimal digits of a number, without allocation.
class Decimal {
 public:
  explicit Decimal(int64_t number);
  std::string_view text() const { return {digits_.data(), size_}; }

 private:
  std::array<char, 20> digits_{};
  size_t size_;
};

}  // namespace adarare::search
