#include "libadarare/mutate/darwin.h"

#include <algorithm>

namespace adarare::mutate {

Darwin::Darwin(size_t operators, uint64_t seed) : operators_(operators), random_(seed) {
  for (OperatorSet& parent : parents_) {
    parent.bits = 1 + random_.below((uint64_t{1} << operators) - 1);
  }
  breed();
}

const OperatorSet& Darwin::next() {
  if (inputs_ == family_.size() * kInputsPerMember) {
    select();
    breed();
  }
  member_ = inputs_++ % family_.size();
  return family_[member_].operators;
}

void Darwin::breed() {
  const OperatorSet& parent = parents_[parent_];
  family_.fill({});
  family_.front().operators = parent;
  for (Member& member : family_) {
    while (member.operators.empty()) member.operators = parent.flipped(random_.below(operators_));
  }
  inputs_ = 0;
}

void Darwin::select() {
  // The first of equals is kept, and that is the parent.
  const auto fewer_finds = [](const Member& a, const Member& b) { return a.finds < b.finds; };
  parents_[parent_] = std::max_element(family_.begin(), family_.end(), fewer_finds)->operators;
  parent_ = (parent_ + 1) % kParents;
}

}  // namespace adarare::mutate
