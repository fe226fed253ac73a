// Whether our copy of the target can be trusted. Each input that afl-fuzz runs after it is a test.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "libadarare/exec/batch_executor.h"

namespace adarare::exec {

// Only the constructor allocates.
class CrossCheck {
 public:
  // The executor must outlive it.
  explicit CrossCheck(BatchExecutor& executor);

  // `ours` is the executor's last run, and `theirs` is afl-fuzz's of the same bytes. Throws Error,
  // with only the cause, once too many of the latest have differed.
  void compare(const BatchExecutor::Run& ours, const Execution& theirs);

  // Whether the maps differed in a way that only new processes can explain.
  bool has_suspects() const { return !suspects_.empty(); }
  // Runs those bytes in some, and returns how many. Throws like compare().
  uint32_t ask_new_processes(Bytes bytes);

  // Before that, checks should come in quick succession.
  bool has_passed_probation() const { return checks_ >= kLatest; }

 private:
  static constexpr uint32_t kLatest = 16;

  // Of the latest checks, one bit each.
  class Failures {
   public:
    // Returns how many of them failed.
    int add(bool has_failed) {
      bits_ = bits_ << 1 | (has_failed ? 1 : 0);
      return std::popcount(bits_);
    }

   private:
    uint16_t bits_ = 0;
  };

  struct Suspect {
    EdgeId edge;
    uint8_t in_used_process;
    uint8_t in_new_process;
  };

  void judge_state(bool has_leaked);

  BatchExecutor& executor_;
  std::vector<bool> excused_;  // by edge: it varies for some other reason than leftover state
  std::vector<Suspect> suspects_;
  Failures blind_spots_;
  Failures leaks_;
  uint64_t checks_ = 0;
};

}  // namespace adarare::exec
