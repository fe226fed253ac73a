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
  const size_t reach = has_focus ? shop_.tuner.pick_reach(shop_.random) : 0;
  if (reach != 0) pick_.seed = pick_.finder;
  parent_.start(shop_.seeds.read(pick_.seed), focus_[pick_.seed], reach, offer);
  uses_harness_ = harness_ && harness_->is_usable() && shop_.random.chance(0.5);
}

// Such a mutator is written for libFuzzer, which calls it a few times in a row, with some
// kilobytes of room, and whose LLVMFuzzerMutate makes one change. Empty if it fails.
std::span<uint8_t> HavocStage::ask_harness(const Offer& offer) {
  constexpr size_t kUsualRoom = 4096;
  constexpr uint32_t kMostCalls = 4;
  const exec::HarnessMutator::Help help = [this, &offer](exec::Bytes part, size_t max_size) {
    return shop_.havoc.follow({mutate::Group::kMixed, 1, offer.knobs.token_share}, part, {},
                              max_size);
  };
  const size_t max_size =
      std::min(offer.max_size, std::max(kUsualRoom, 2 * parent_.bytes().size()));
  exec::Bytes made = parent_.bytes();
  for (uint32_t calls = 1 + shop_.random.below(kMostCalls); calls > 0; --calls) {
    made = harness_->mutate(made, offer.donor, max_size, shop_.random.next(), help);
    if (made.empty()) return {};
  }
  harness_input_.reset(made, offer.max_size);
  return harness_input_.bytes();
}

Input HavocStage::next(const Offer& offer) {
  const exec::Origin origin = {.maker = exec::kHavoc, .seed = pick_.seed};
  if (uses_harness_) {
    if (const std::span<uint8_t> made = ask_harness(offer); !made.empty()) return {made, origin};
    uses_harness_ = false;  // It would fail on this seed again.
  }
  return {parent_.mutate(offer), origin};
}

Input HavocStage::next_beside(const Offer& offer, size_t waiting, double seconds) {
  return shop_.frontier.effort(pick_.seed).affords(waiting, seconds) ? next(offer) : Input();
}

bool HavocStage::observe(const Execution& run, feedback::Signals& /*signals*/) {
  if (!uses_harness_) shop_.tuner.spend(parent_.choice(), run.seconds());
  shop_.frontier.charge(pick_, run.seconds());
  if (aimed_) shop_.aim->charge(*aimed_, run.seconds());
  return true;
}

std::string_view HavocStage::method() const {
  static constexpr std::array<std::string_view, mutate::kGroupCount> kGroups = {
      "mixed", "values", "blocks", "splices", "tokens", "text"};
  return uses_harness_ ? "harness" : kGroups.at(static_cast<size_t>(parent_.choice().group));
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
