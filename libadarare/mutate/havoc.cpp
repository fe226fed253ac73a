#include "libadarare/mutate/havoc.h"

#include <utility>

#include "libadarare/mutate/operators.h"
#include "libadarare/mutate/stack_depth.h"

namespace adarare::mutate {
namespace {

// Draws again when an operator declines, so that short and full inputs get their share of steps.
template <typename Choice>
bool apply_one(const Choice& choice, const Workbench& bench) {
  constexpr int kAttempts = 32;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (choice.pick(bench.random)(bench)) return true;
  }
  return false;
}

struct EvenChoice {
  OperatorSet operators;

  OperatorChoice::Function pick(Random& random) const {
    const size_t index = operators.pick(random);
    return index < kPlainOperators.size() ? kPlainOperators[index].apply
                                          : kTokenOperators[index - kPlainOperators.size()].apply;
  }
};

}  // namespace

Havoc::Havoc(Dictionary tokens, uint64_t seed)
    : tokens_(std::move(tokens)),
      random_(seed),
      plain_operators_(kPlainOperators),
      token_operators_(kTokenOperators) {}

std::span<uint8_t> Havoc::mutate(std::span<const uint8_t> input, std::span<const uint8_t> donor,
                                 size_t max_size, const HavocKnobs& knobs) noexcept {
  mutant_.reset(input, max_size);
  const Workbench bench{mutant_, random_, tokens_, donor};
  const uint64_t depth = pick_stack_depth(random_, mutant_.size(), knobs.stack_factor);
  for (uint64_t step = 0; step < depth; ++step) {
    const bool used_token =
        !tokens_.empty() && random_.chance(knobs.token_share) && apply_one(token_operators_, bench);
    if (used_token) ++counts_.token_steps;
    if (used_token || apply_one(plain_operators_, bench)) ++counts_.steps;
  }
  ++counts_.inputs;
  return mutant_.bytes();
}

std::span<uint8_t> Havoc::mutate_with(OperatorSet operators, std::span<const uint8_t> input,
                                      std::span<const uint8_t> donor, size_t max_size) noexcept {
  mutant_.reset(input, max_size);
  const Workbench bench{mutant_, random_, tokens_, donor};
  for (uint64_t steps = pick_stack_depth(random_, mutant_.size(), 1); steps > 0; --steps) {
    apply_one(EvenChoice{operators}, bench);
  }
  return mutant_.bytes();
}

}  // namespace adarare::mutate
