#pragma once

#include <cstdint>

namespace adarare::points_to {

// Counts the work and the memory of one stage. Neither count depends on the machine or its load, so
// a stage gives up on the same programs everywhere.
class Budget {
 public:
  Budget(uint64_t step_limit, uint64_t byte_limit)
      : step_limit_(step_limit), byte_limit_(byte_limit) {}

  void spend(uint64_t steps) { steps_ += steps; }
  void allocate(uint64_t bytes) { bytes_ += bytes; }

  uint64_t steps() const { return steps_; }
  uint64_t bytes() const { return bytes_; }
  bool exhausted() const { return steps_ > step_limit_ || bytes_ > byte_limit_; }

 private:
  uint64_t step_limit_;
  uint64_t byte_limit_;
  uint64_t steps_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace adarare::points_to
