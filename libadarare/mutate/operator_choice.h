#pragma once

#include <span>
#include <vector>

#include "libadarare/mutate/operators.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {

// Draws operators in proportion to their weights, in constant time. Weight 0 switches one off, but
// some weight must be positive.
class OperatorChoice {
 public:
  using Function = decltype(Operator::apply);

  explicit OperatorChoice(std::span<const Operator> table) {
    for (const Operator& entry : table) tickets_.insert(tickets_.end(), entry.weight, entry.apply);
  }

  Function pick(Random& random) const { return tickets_[random.below(tickets_.size())]; }

 private:
  std::vector<Function> tickets_;
};

}  // namespace adarare::mutate
