#include "libadarare/stages/havoc.h"

#include <algorithm>
#include <utility>

namespace adarare::stages {
namespace {

constexpr SectionId kFocusSection = {"focus", 1};

}  // namespace

void HavocStage::start_burst(const Offer& offer) {
  // The rest goes to the frontier, since the way to a line may lead through state that is set in
  // code far from it.
  constexpr double kShareOfAim = 0.85;
  const bool is_aimed = shop_.aim != nullptr && shop_.random.chance(kShareOfAim);
  aimed_ = is_aimed ? shop_.aim->pick() : std::nullopt;
  pick_ = aimed_ ? schedule::Frontier::Pick{aimed_->seed, aimed_->seed}
                 : shop_.frontier.pick(offer.strategy.seeds, offer.seed, shop_.random);
  // Only the focus of the seed that found the edge has to do with it.
  const bool has_focus = focuses_ && !focus_[pick_.finder].empty();
  const size_t reach = has_focus ? tuner_.pick_reach(shop_.random) : 0;
  if (reach != 0) pick_.seed = pick_.finder;
  parent_.reset(shop_.seeds.read(pick_.seed), offer.max_size);
  const Tuner::Menu menu = {.operators = offer.strategy.operators,
                            .has_text = knows_text_ && mutate::looks_like_text(parent_.bytes())};
  choice_ = tuner_.pick(shop_.random, menu, reach);
  uses_harness_ = harness_ && harness_->is_usable() && shop_.random.chance(0.5);
}

// Such a mutator is written for libFuzzer, which calls it a few times in a row, with some
// kilobytes of room, and whose LLVMFuzzerMutate makes one change. Empty if it fails.
std::span<uint8_t> HavocStage::ask_harness(const Offer& offer) {
  constexpr size_t kUsualRoom = 4096;
  constexpr uint32_t kMostCalls = 4;
  const exec::HarnessMutator::Help help = [this, &offer](exec::Bytes part, size_t max_size) {
    return havoc_.follow({mutate::Group::kMixed, 1, offer.knobs.token_share}, part, {}, max_size);
  };
  const size_t max_size = std::min(offer.max_size, std::max(kUsualRoom, 2 * parent_.size()));
  exec::Bytes made = parent_.bytes();
  for (uint32_t calls = 1 + shop_.random.below(kMostCalls); calls > 0; --calls) {
    made = harness_->mutate(made, offer.donor, max_size, shop_.random.next(), help);
    if (made.empty()) return {};
  }
  input_.reset(made, offer.max_size);
  return input_.bytes();
}

Input HavocStage::next(const Offer& offer) {
  Random& random = shop_.random;
  const exec::Origin origin = {.maker = exec::kHavoc, .seed = pick_.seed};
  if (uses_harness_) {
    if (const std::span<uint8_t> made = ask_harness(offer); !made.empty()) return {made, origin};
    uses_harness_ = false;  // It would fail on this seed again.
  }
  const uint64_t depth = random.round(choice_.draw_depth(random) * offer.knobs.stack_factor);
  const mutate::Recipe recipe = {choice_.group, std::max<uint32_t>(1, depth),
                                 offer.knobs.token_share};
  if (choice_.reach == 0) {
    return {havoc_.follow(recipe, parent_.bytes(), offer.donor, offer.max_size), origin};
  }
  input_.reset(parent_.bytes(), offer.max_size);
  const Range part =
      focus_[pick_.seed].pick(random, Tuner::kReaches.at(choice_.reach), input_.size());
  const exec::Bytes changed =
      havoc_.follow(recipe, input_.bytes().subspan(part.offset, part.length), offer.donor,
                    part.length + input_.room());
  std::ranges::copy(changed, input_.replace(part.offset, part.length, changed.size()));
  return {input_.bytes(), origin};
}

Input HavocStage::next_beside(const Offer& offer, size_t waiting, double seconds) {
  // Any mutant of a seed that has had few may turn out to hang.
  constexpr size_t kOnTrust = 4;
  const schedule::Frontier::Effort& effort = shop_.frontier.effort(pick_.seed);
  const bool is_affordable =
      waiting < kOnTrust + effort.mutants && static_cast<double>(waiting) * effort.seconds <=
                                                 seconds * static_cast<double>(effort.mutants);
  return is_affordable ? next(offer) : Input();
}

bool HavocStage::observe(const Execution& run, feedback::Signals& /*signals*/) {
  if (!uses_harness_) tuner_.spend(choice_, run.seconds());
  shop_.frontier.charge(pick_, run.seconds());
  if (aimed_) shop_.aim->charge(*aimed_, run.seconds());
  return true;
}

std::string_view HavocStage::method() const {
  static constexpr std::array<std::string_view, mutate::kGroupCount> kGroups = {
      "mixed", "values", "blocks", "splices", "tokens", "text"};
  return uses_harness_ ? "harness" : kGroups.at(static_cast<size_t>(choice_.group));
}

void HavocStage::calibrated(SeedId seed, const Execution& run, double /*cost*/) {
  const exec::Origin& origin = shop_.seeds[seed].origin;
  if (!origin.is_mutant() || !origin.seed) return;
  focus_[seed] = Focus(run.input.bytes, shop_.seeds.read(*origin.seed), shop_.random);
}

void HavocStage::save(Sections& sections) const { sections.put(kFocusSection, focus_); }

bool HavocStage::restore(const Sections& sections) {
  std::vector<Focus> saved;
  const bool found = sections.get(kFocusSection, saved);
  focus_ = std::move(saved);
  return found;
}

}  // namespace adarare::stages
