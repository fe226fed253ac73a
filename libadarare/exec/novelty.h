// What afl-fuzz has already been shown, so that a batch bothers it only with what it may save.
//
// It is learnt from afl-fuzz's own runs of what we hand over, and never from our copy alone. So an
// edge that only our copy took cannot hide the input that really reaches it. What afl-fuzz found by
// itself costs one needless handover.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libadarare/exec/execution.h"

namespace adarare::exec {

// Whether `theirs` is the count `ours`, or its bucket: a stock afl-fuzz does not say which it left.
inline bool is_same_count(uint8_t ours, uint8_t theirs) {
  return theirs == ours || theirs == bucket_bit(ours);
}

// Every trace of ours has the size of `filter`, and raw counts. Only the constructor allocates.
class Novelty {
 public:
  // `filter` starts as zeros. The worker stops at each map that has a bucket beyond it.
  explicit Novelty(std::span<uint8_t> filter);

  // Has the worker stop at news, and also at whatever `known` lacks, unless that is null.
  void set_filter(const Trace* known);

  bool is_new(EdgeId edge, uint8_t count) const { return (bucket_bit(count) & ~seen_[edge]) != 0; }
  bool is_new(Outcome outcome, Trace ours) const;
  bool was_ever_hit(EdgeId edge) const { return seen_[edge] != 0; }
  // One that neither a sound run nor a hang has shown.
  bool has_new_edge(Trace ours) const;

  // afl-fuzz has run an input that left `ours` in our copy.
  void settle(Outcome outcome, Trace ours, const Execution& theirs);

 private:
  // afl-fuzz saves a crash or a hang if it is the first of its kind to hit some edge, or to miss
  // it.
  static uint8_t presence(uint8_t count) { return count != 0 ? 1 : 2; }

  std::span<uint8_t> filter_;
  bool is_narrowed_ = false;  // If not, the filter is a copy of seen_.
  std::vector<uint8_t> seen_;
  std::vector<uint8_t> false_alarms_;
  std::vector<uint8_t> crashes_;  // by edge, each presence that has been settled
  std::vector<uint8_t> hangs_;
};

}  // namespace adarare::exec
