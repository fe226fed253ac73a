// DARWIN's mutation scheduling (Jauernig et al., NDSS 2023): an evolution strategy over which havoc
// operators are switched on. The hypothesis is that a few operators suit a target best, and that
// which ones changes as fuzzing goes on.
#pragma once

#include <array>
#include <cstdint>

#include "libadarare/mutate/operator_set.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {

// Five parents take turns. Each has four children, which differ from it in one operator, and the
// child that finds the most replaces it if that is strictly more than the parent found. A family's
// members alternate input by input, so that all meet the same seeds at the same stage of the
// search.
class Darwin {
 public:
  static constexpr size_t kParents = 5;
  static constexpr size_t kChildren = 4;
  static constexpr uint64_t kInputsPerMember = 512;

  // Evolves sets of the first `operators` operators. There must be at least two.
  Darwin(size_t operators, uint64_t seed);

  // The operators for the next input.
  const OperatorSet& next();

  // The last input found something.
  void reward() { ++family_[member_].finds; }

  const std::array<OperatorSet, kParents>& parents() const { return parents_; }

 private:
  struct Member {
    OperatorSet operators;
    uint64_t finds = 0;
  };

  void breed();
  void select();

  size_t operators_;
  Random random_;
  std::array<OperatorSet, kParents> parents_;
  size_t parent_ = 0;
  std::array<Member, 1 + kChildren> family_;  // the parent first
  size_t member_ = 0;
  uint64_t inputs_ = 0;  // of this family
};

}  // namespace adarare::mutate
