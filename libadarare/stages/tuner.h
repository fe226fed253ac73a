// Learns which group of operators, how deep a stack of them and how narrow a part of the seed find
// most in a second.
#pragma once

#include <array>
#include <cstdint>

#include "libadarare/corpus/component.h"
#include "libadarare/learn/yield.h"
#include "libadarare/mutate/havoc.h"
#include "libadarare/schedule/strategy.h"

namespace adarare::stages {

// The three are learnt apart, since finds are too few to judge every combination.
class Tuner final : public corpus::Component {
 public:
  using Group = mutate::Group;

  static constexpr SectionId kSection = {"tuner", 1};
  // How many bytes around a seed's focus are mutated. 0 stands for the whole seed.
  static constexpr std::array<size_t, 3> kReaches = {0, 16, 128};

  struct Choice {
    Group group = Group::kMixed;
    size_t scale = 0;  // up to 2^scale steps, and more than half of that
    size_t reach = 0;  // an index into kReaches

    uint32_t draw_depth(Random& random) const {
      const uint32_t most = 1U << scale;
      return most - random.below(most / 2);
    }
  };

  // The groups that the arm and the seed leave to choose from.
  struct Menu {
    schedule::Operators operators = schedule::Operators::kAny;
    bool has_text = false;

    bool has(Group group) const {
      if (group == Group::kText && !has_text) return false;
      const bool is_bytewise = group == Group::kMixed || group == Group::kValues;
      // Moving and copying blocks serves both kinds.
      return group == Group::kBlocks || operators != (is_bytewise ? schedule::Operators::kStructure
                                                                  : schedule::Operators::kBytes);
    }
  };

  // One that does not learn draws evenly, and keeps to the mix and to text.
  explicit Tuner(bool learns) : learns_(learns) {}

  size_t pick_reach(Random& random) const {
    return learns_ ? reaches_.pick(random, is_any) : random.below(kReaches.size());
  }

  Choice pick(Random& random, const Menu& menu, size_t reach) const {
    if (!learns_ || menu.operators == schedule::Operators::kRandom) {
      const bool is_text = menu.has(Group::kText) && random.chance(0.5);
      return {is_text ? Group::kText : Group::kMixed, random.below(kScales), reach};
    }
    const size_t group =
        groups_.pick(random, [&](size_t option) { return menu.has(Group(option)); });
    return {Group(group), scales_.pick(random, is_any), reach};
  }

  void spend(const Choice& choice, double seconds) {
    groups_.spend(static_cast<size_t>(choice.group), seconds);
    scales_.spend(choice.scale, seconds);
    reaches_.spend(choice.reach, seconds);
  }

  void earn(const Choice& choice, double finds) {
    groups_.earn(static_cast<size_t>(choice.group), finds);
    scales_.earn(choice.scale, finds);
    reaches_.earn(choice.reach, finds);
  }

  void save(Sections& sections) const override {
    sections.put(kSection, groups_, scales_, reaches_);
  }

  bool restore(const Sections& sections) override {
    Tuner saved(learns_);
    if (sections.get(kSection, saved.groups_, saved.scales_, saved.reaches_)) *this = saved;
    return true;
  }

 private:
  static constexpr size_t kScales = 6;
  static constexpr double kMemory = 48;

  static bool is_any(size_t /*option*/) { return true; }

  bool learns_;
  learn::YieldBandit<mutate::kGroupCount> groups_{kMemory};
  learn::YieldBandit<kScales> scales_{kMemory};
  learn::YieldBandit<kReaches.size()> reaches_{kMemory};
};

}  // namespace adarare::stages
