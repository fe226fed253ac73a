#pragma once

#include <algorithm>

#include "libadarare/stages/focus.h"
#include "libadarare/stages/stage.h"

namespace adarare::stages {

// The input that a burst mutates, and how the tuner has chosen to mutate it.
class Parent {
 public:
  // The workshop must outlive it.
  explicit Parent(const Workshop& shop) : shop_(shop) {}

  // `reach` is as in Tuner::Choice, and 0 if the focus is empty.
  void start(exec::Bytes bytes, const Focus& focus, size_t reach, const Offer& offer) {
    parent_.reset(bytes, offer.max_size);
    focus_ = focus;
    const Tuner::Menu menu = {
        .operators = offer.strategy.operators,
        .has_text = shop_.knows_text && mutate::looks_like_text(parent_.bytes())};
    choice_ = shop_.tuner.pick(shop_.random, menu, reach);
  }

  // Starts from the whole of a seed that the frontier picks, and returns that.
  SeedId start_from_frontier(const Offer& offer) {
    const SeedId seed = shop_.frontier.pick(offer.strategy.seeds, offer.seed, shop_.random).seed;
    start(shop_.seeds.read(seed), {}, 0, offer);
    return seed;
  }

  // The mutant lasts until the next is made, by this or by the workshop's havoc.
  std::span<uint8_t> mutate(const Offer& offer) {
    const mutate::Recipe recipe = draw_recipe(offer);
    if (choice_.reach == 0) {
      return shop_.havoc.follow(recipe, parent_.bytes(), offer.donor, offer.max_size);
    }
    return mutate_part(focus_.pick(shop_.random, Tuner::kReaches.at(choice_.reach), parent_.size()),
                       recipe, offer);
  }

  // The bytes before and after the part stay as they are.
  std::span<uint8_t> mutate_part(Range part, const mutate::Recipe& recipe, const Offer& offer) {
    mutant_.reset(parent_.bytes(), offer.max_size);
    const exec::Bytes changed =
        shop_.havoc.follow(recipe, mutant_.bytes().subspan(part.offset, part.length), offer.donor,
                           part.length + mutant_.room());
    std::ranges::copy(changed, mutant_.replace(part.offset, part.length, changed.size()));
    return mutant_.bytes();
  }

  std::span<uint8_t> bytes() { return parent_.bytes(); }
  const Tuner::Choice& choice() const { return choice_; }

 private:
  mutate::Recipe draw_recipe(const Offer& offer) {
    const uint64_t depth =
        shop_.random.round(choice_.draw_depth(shop_.random) * offer.knobs.stack_factor);
    return {choice_.group, std::max<uint32_t>(1, depth), offer.knobs.token_share};
  }

  const Workshop& shop_;
  Focus focus_;
  Tuner::Choice choice_;
  mutate::Mutant parent_;
  mutate::Mutant mutant_;
};

}  // namespace adarare::stages
