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

// The one havoc loop. `step` makes one change, and returns whether it could.
template <typename Depth, typename Step>
std::span<uint8_t> Havoc::stack(Bytes input, Bytes donor, size_t max_size, Depth depth, Step step) {
  mutant_.reset(input, max_size);
  const Workbench bench{mutant_, random_, tokens_, donor};
  for (uint64_t steps = depth(mutant_.size()); steps > 0; --steps) {
    if (step(bench)) ++counts_.steps;
  }
  ++counts_.inputs;
  return mutant_.bytes();
}

bool Havoc::apply(Group group, const Workbench& bench) {
  const bool applied = apply_one(groups_[static_cast<size_t>(group)], bench);
  if (applied && group == Group::kTokens) ++counts_.token_steps;
  return applied;
}

bool Havoc::apply_mixed(const Workbench& bench, double token_share) {
  return (!tokens_.empty() && random_.chance(token_share) && apply(Group::kTokens, bench)) ||
         apply(Group::kMixed, bench);
}

std::span<uint8_t> Havoc::mutate(Bytes input, Bytes donor, size_t max_size,
                                 const HavocKnobs& knobs) noexcept {
  return stack(
      input, donor, max_size,
      [&](size_t size) { return pick_stack_depth(random_, size, knobs.stack_factor); },
      [&](const Workbench& bench) { return apply_mixed(bench, knobs.token_share); });
}

std::span<uint8_t> Havoc::follow(const Recipe& recipe, Bytes input, Bytes donor,
                                 size_t max_size) noexcept {
  return stack(
      input, donor, max_size, [&](size_t) { return recipe.depth; },
      [&](const Workbench& bench) {
        return (recipe.group != Group::kMixed && apply(recipe.group, bench)) ||
               apply_mixed(bench, recipe.token_share);
      });
}

std::span<uint8_t> Havoc::mutate_with(OperatorSet operators, Bytes input, Bytes donor,
                                      size_t max_size) noexcept {
  return stack(
      input, donor, max_size, [&](size_t size) { return pick_stack_depth(random_, size, 1); },
      [&](const Workbench& bench) { return apply_one(EvenChoice{operators}, bench); });
}

}  // namespace adarare::mutate
