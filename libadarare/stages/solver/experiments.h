// The changes that the solver tries. Each is made to a copy of the seed, and costs one execution.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "libadarare/mutate/mutant.h"
#include "libadarare/stages/solver/instances.h"

namespace adarare::solver {

// Changes every byte of a range, to see which instances depend on it.
struct Colorization {
  uint32_t offset = 0;
  uint32_t length = 0;
  bool gently = false;  // by the lowest bit, which is likelier to get past an earlier check
};

enum class ByteOrder : uint8_t { kLittle, kBig };

// An integer in the input that an instance's left - right follows linearly.
struct LinearField {
  uint32_t offset = 0;  // of its lowest byte
  int64_t slope = 1;
  ByteOrder order = ByteOrder::kLittle;
  bool order_is_known = false;
};

// Moves a field as far as it takes to turn the instance, or to reach one case of its switch.
struct LinearSolve {
  InstanceId instance = 0;
  LinearField field;
  uint32_t case_index = 0;
  uint32_t misses_left = 1;  // before the other cases are given up
};

// For a probe whose limit a check keeps out of reach: finds the most that a field may move by.
struct Bisection {
  InstanceId instance = 0;
  LinearField field;
  int64_t allowed = 0;
  int64_t refused = 0;
};

// Sets several bytes at once, of which an operand is a weighted sum.
struct SumSolve {
  InstanceId instance = 0;
};

enum class Notation : uint8_t { kDecimal, kLowerHex, kUpperHex, kOctal };

inline constexpr std::array kNotations = {Notation::kDecimal, Notation::kLowerHex,
                                          Notation::kUpperHex, Notation::kOctal};

// Input-to-state replacement: where the input holds one operand as text, puts the other there.
struct Replacement {
  InstanceId instance = 0;
  Side found = Side::kLeft;
  uint32_t offset = 0;
  uint32_t length = 0;                     // how many bytes to take out; 0 overwrites instead
  Notation notation = Notation::kDecimal;  // of a number
};

// Flips one bit near a byte that taints the instance in no linear way, and keeps it if that brings
// the operands closer.
struct Climb {
  InstanceId instance = 0;
  uint32_t offset = 0;
  uint32_t step = 0;
  uint64_t distance = 0;  // the least so far
  bool has_gained = false;
};

// Gives such a byte every value, for a switch.
struct Sweep {
  InstanceId instance = 0;
  uint32_t offset = 0;
  uint32_t flipped_bits = 1;
};

// Runs an input that has just turned an instance again, to see the comparisons that come next.
struct LookAhead {
  InstanceId instance = 0;
  uint32_t offset = 0;  // of the last byte that was changed for that
};

struct Experiment {
  std::variant<Colorization, LinearSolve, Bisection, SumSolve, Replacement, Climb, Sweep, LookAhead>
      change;
  // 0 starts from the seed. Any other number names a kept result of earlier experiments.
  uint32_t basis = 0;
  // It has worked in a batch, and is made again by itself so that its result can be kept.
  bool is_repeat = false;
};

// Adds to the integer, carrying over at most `width` bytes. Returns whether it carried at all.
bool add_at(mutate::Mutant& input, const LinearField& field, unsigned width, int64_t amount);

// By how much a field must move. 0 if it cannot do the job.
int64_t amount_to_add(const LinearSolve& solve, const ComparisonSite& site, const Comparison& seen);

// Gives the terms' bytes the values that turn the comparison, and calls `set` for each. Returns
// false if there are none that it can find. It sorts the terms.
template <typename Set>
bool solve_sum(std::span<Term> terms, const ComparisonSite& site, const Comparison& seen, Set set) {
  // A byte with a negative slope counts down from 255, so that all weights are positive.
  const auto count_of = [](const Term& term, uint8_t byte) {
    return term.slope < 0 ? 255 - byte : byte;
  };
  std::ranges::sort(terms, std::greater(), [](const Term& term) { return magnitude(term.slope); });
  __int128_t rest = change_to_turn(site, seen);
  for (const Term& term : terms)
    rest += __int128_t{magnitude(term.slope)} * count_of(term, term.byte);
  for (const Term& term : terms) {
    const __int128_t weight = magnitude(term.slope);
    const auto count = static_cast<uint8_t>(std::clamp<__int128_t>(rest / weight, 0, 255));
    rest -= weight * count;
    set(term.offset, count_of(term, count));
  }
  return rest == 0;
}

void replace_operand(mutate::Mutant& input, const Replacement& change,
                     const ComparisonInstance& instance, const ComparisonSite& site);

// An operand as text, without allocation. A real is decimal in every notation.
class Numeral {
 public:
  Numeral(const ComparisonSite& site, uint64_t value, Notation notation);
  std::string_view text() const { return {digits_.data(), size_}; }

 private:
  std::array<char, 32> digits_{};
  size_t size_ = 0;
};

// The experiments that are still to be made on one seed. It never allocates: when it is full, what
// is added is lost.
class Agenda {
 public:
  Agenda() {
    leads_.reserve(kRoom);
    long_shots_.reserve(kRoom);
  }

  // The latest lead comes first, so that one is followed to its end.
  void add_lead(const Experiment& experiment) {
    if (leads_.size() < kRoom) leads_.push_back(experiment);
  }

  // These come after every lead, in order.
  void add_long_shot(const Experiment& experiment) {
    if (long_shots_.size() < kRoom) long_shots_.push_back(experiment);
  }

  std::optional<Experiment> take() {
    if (leads_.empty()) {
      return taken_ < long_shots_.size() ? std::optional(long_shots_[taken_++]) : std::nullopt;
    }
    const Experiment latest = leads_.back();
    leads_.pop_back();
    return latest;
  }

  void clear() {
    leads_.clear();
    long_shots_.clear();
    taken_ = 0;
  }

 private:
  static constexpr size_t kRoom = 4096;

  std::vector<Experiment> leads_;
  std::vector<Experiment> long_shots_;
  size_t taken_ = 0;
};

// Turns what is known of an instance into experiments that may turn it.
class Leads {
 public:
  Leads(ComparisonInstances& instances, OpenComparisons& open, Agenda& agenda)
      : instances_(instances), open_(open), agenda_(agenda) {}

  // Most operands are copied from the input unchanged, so look for them there. A value that stands
  // in many places says nothing, and is passed over.
  void from_copies(InstanceId id, std::string_view input, uint32_t basis = 0);

  // The same among the few bytes around a change that has just worked, in the input `basis`.
  void from_copies_near(InstanceId id, std::string_view input, uint32_t offset, uint32_t basis);

  // The instance's last run differed from the seed's by `step` in the `byte` at `offset` alone, and
  // moved it.
  void from_taint(InstanceId id, uint32_t offset, uint8_t byte, int step);

  // The first case from `index` on that has not been seen.
  std::optional<uint32_t> open_case(const ComparisonInstance& instance, uint32_t index) const;

 private:
  // Where to look, and what the experiments then start from.
  struct Scope {
    std::string_view text;
    uint32_t offset = 0;  // of `text` in the input
    uint32_t basis = 0;
  };

  void search(InstanceId id, const Scope& scope);
  bool search_integer(InstanceId id, Side side, const Scope& scope);
  bool search_numeral(InstanceId id, Side side, const Scope& scope);
  bool search_bytes(InstanceId id, Side side, const Scope& scope);
  void add_solve(InstanceId id, const LinearField& field, uint32_t basis);
  void add_replacements(InstanceId id, Side side, uint32_t offset, uint32_t basis);
  bool add_linear(InstanceId id, uint32_t offset, uint8_t byte, int step);
  void add_term(InstanceId id, const Term& term);
  bool find_digest(InstanceId id);

  ComparisonInstances& instances_;
  OpenComparisons& open_;
  Agenda& agenda_;
};

}  // namespace adarare::solver
