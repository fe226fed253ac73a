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
    : tokens_(std::move(tokens)), random_(seed), groups_{OperatorChoice(kPlainOperators),
                                                         OperatorChoice(kValueOperators),
                                                         OperatorChoice(kBlockOperators),
                                                         OperatorChoice(kSpliceOperators),
                                                         OperatorChoice(kTokenOperators),
                                                         OperatorChoice(kTextOperators)} {}

void Havoc::apply_mixed(const Workbench& bench, double token_share) {
  const bool used_token = !tokens_.empty() && random_.chance(token_share) &&
                          apply_one(choice_of(Group::kTokens), bench);
  if (used_token) ++counts_.token_steps;
  if (used_token || apply_one(choice_of(Group::kMixed), bench)) ++counts_.steps;
}

std::span<uint8_t> Havoc::mutate(std::span<const uint8_t> input, std::span<const uint8_t> donor,
                                 size_t max_size, const HavocKnobs& knobs) noexcept {
  mutant_.reset(input, max_size);
  const Workbench bench{mutant_, random_, tokens_, donor};
  const uint64_t depth = pick_stack_depth(random_, mutant_.size(), knobs.stack_factor);
  for (uint64_t step = 0; step < depth; ++step) apply_mixed(bench, knobs.token_share);
  ++counts_.inputs;
  return mutant_.bytes();
}

std::span<uint8_t> Havoc::follow(const Recipe& recipe, std::span<const uint8_t> input,
                                 std::span<const uint8_t> donor, size_t max_size) noexcept {
  mutant_.reset(input, max_size);
  const Workbench bench{mutant_, random_, tokens_, donor};
  for (uint32_t step = 0; step < recipe.depth; ++step) {
    if (recipe.group != Group::kMixed && apply_one(choice_of(recipe.group), bench)) {
      ++counts_.steps;
      if (recipe.group == Group::kTokens) ++counts_.token_steps;
    } else {
      apply_mixed(bench, recipe.token_share);
    }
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
