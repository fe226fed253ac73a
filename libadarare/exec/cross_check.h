// Whether our copy of the target can be trusted. Each input that afl-fuzz runs after it is a test.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "libadarare/exec/batch_executor.h"

namespace adarare::exec {

// Counts the checks in which the two copies differed grossly. A copy that is unfit shows it at
// once. Later, finds come in runs from one seed, and a seed that has the program read uninitialised
// memory can make the copies differ for all of them. So it then takes far longer to judge.
class BlindSpots {
 public:
  // Takes note of one more check.
  bool are_too_many(bool has_failed) {
    const bool is_on_probation = !is_past_probation();
    ++checks_;
    if (is_on_probation) return (early_failures_ += has_failed ? 1 : 0) >= kProbation / 2;
    lead_ = std::max(0, lead_ + (has_failed ? 1 : -1));
    return lead_ >= kMostLead;
  }

  bool is_past_probation() const { return checks_ >= kProbation; }

 private:
  // Our copy is new and afl-fuzz's is not, so a sound one fails its first few checks where code has
  // to warm up, as a rate limit on a log does. Half of the probation leaves room for those.
  static constexpr uint32_t kProbation = 64;
  static constexpr int kMostLead = 256;

  uint64_t checks_ = 0;
  uint32_t early_failures_ = 0;
  int lead_ = 0;  // of later failures over passes
};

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
  bool has_passed_probation() const { return blind_spots_.is_past_probation(); }

 private:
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
  BlindSpots blind_spots_;
  Failures leaks_;
};

}  // namespace adarare::exec
