// Learns which group of operators, and how deep a stack of them, finds most in a second.
#pragma once

#include <cstdint>

#include "libadarare/learn/yield.h"
#include "libadarare/mutate/havoc.h"

namespace adarare::search {

// The two are learnt apart, since finds are too few to judge every pair.
class Tuner {
 public:
  struct Choice {
    mutate::Group group = mutate::Group::kMixed;
    size_t scale = 0;  // up to 2^scale steps, and more than half of that

    uint32_t draw_depth(Random& random) const {
      const uint32_t most = 1U << scale;
      return most - random.below(most / 2);
    }
  };

  // One that does not learn draws its scales evenly, and keeps to the mix and to text.
  explicit Tuner(bool learns) : learns_(learns) {}

  Choice pick(Random& random, bool allows_text) const {
    using mutate::Group;
    if (!learns_) {
      return {allows_text && random.chance(0.5) ? Group::kText : Group::kMixed,
              random.below(kScales)};
    }
    const size_t group = groups_.pick(
        random, [&](size_t option) { return allows_text || Group(option) != Group::kText; });
    return {Group(group), scales_.pick(random, [](size_t) { return true; })};
  }

  void spend(const Choice& choice, double seconds) {
    groups_.spend(static_cast<size_t>(choice.group), seconds);
    scales_.spend(choice.scale, seconds);
  }

  void earn(const Choice& choice, double finds) {
    groups_.earn(static_cast<size_t>(choice.group), finds);
    scales_.earn(choice.scale, finds);
  }

 private:
  static constexpr size_t kScales = 6;
  static constexpr double kMemory = 48;

  bool learns_;
  learn::YieldBandit<mutate::kGroupCount> groups_{kMemory};
  learn::YieldBandit<kScales> scales_{kMemory};
};

}  // namespace adarare::search
