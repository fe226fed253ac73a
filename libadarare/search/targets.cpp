#include "libadarare/search/targets.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace adarare::search {
namespace {

constexpr size_t kMostOpenTargets = 256;
constexpr size_t kLookUpsOfEachKind = 64;
// What is left over is for targets that are met on the way.
constexpr size_t kMostTargets = 1024;

}  // namespace

Targets::Targets(Tracer& tracer, Goals& goals)
    : tracer_(tracer), goals_(goals), slots_(tracer.sites().size()) {
  targets_.reserve(kMostTargets);
  next_at_site_.reserve(kMostTargets);
  integer_look_ups_.kept.reserve(kLookUpsOfEachKind);
  bytes_look_ups_.kept.reserve(kLookUpsOfEachKind);
}

Target Targets::describe(const Comparison& comparison, uint32_t occurrence,
                         const binary::BytesRecord* bytes) {
  Target target{.before = comparison, .occurrence = occurrence};
  if (bytes != nullptr) target.bytes = *bytes;
  return target;
}

void Targets::choose(Random& random) {
  for (const Target& target : targets_) slots_[target.before.site].first = kNone;
  targets_.clear();
  next_at_site_.clear();
  promise_ = 0;
  ++choices_;

  tracer_.for_each(
      [&](const Comparison& seen, uint32_t, const binary::BytesRecord*) { goals_.note(seen); });
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    if (goals_.is_open(seen.site)) {
      consider_open(describe(seen, nth, bytes), random);
    } else if (goals_.is_worth_looking_up(seen)) {
      (bytes != nullptr ? bytes_look_ups_ : integer_look_ups_)
          .offer(describe(seen, nth, bytes), random);
    }
  });
  for (Reservoir* look_ups : {&integer_look_ups_, &bytes_look_ups_}) {
    for (Target& target : look_ups->kept) {
      target.is_look_up = true;
      add(target);
    }
    look_ups->kept.clear();
    look_ups->offered = 0;
  }
}

// A site that has resisted is taken up ever more rarely, since most such can never be turned. It
// gets two targets: the occurrence that came closest, and any other.
void Targets::consider_open(const Target& candidate, Random& random) {
  const SiteId site = candidate.before.site;
  Slot& slot = slots_[site];
  if (std::exchange(slot.choice, choices_) != choices_) {
    const double promise = goals_.promise(site);
    if (targets_.size() >= kMostOpenTargets || !random.chance(4 * promise * promise)) return;
    promise_ += promise;
    goals_.count_attempt(site);
    add(candidate);
    return;
  }
  if (slot.first == kNone) return;

  const TargetId second = next_at_site_[slot.first];
  Target& closest = targets_[second == kNone ? slot.first : second];
  const ComparisonSite& code = site_of(candidate);
  if (code.kind != ComparisonKind::kSwitch && !compares_bytes(code) &&
      magnitude(change_to_turn(code, candidate.before)) <
          magnitude(change_to_turn(code, closest.before))) {
    closest = candidate;
  } else if (second == kNone) {
    add(candidate);
  } else if (random.below(candidate.occurrence) == 0) {
    targets_[slot.first] = candidate;
  }
}

void Targets::Reservoir::offer(const Target& target, Random& random) {
  if (++offered <= kLookUpsOfEachKind) {
    kept.push_back(target);
  } else if (const size_t place = random.below(offered); place < kept.size()) {
    kept[place] = target;
  }
}

std::optional<TargetId> Targets::add(const Target& target) {
  if (targets_.size() == kMostTargets) return std::nullopt;
  const auto id = static_cast<TargetId>(targets_.size());
  targets_.push_back(target);
  next_at_site_.push_back(std::exchange(slots_[target.before.site].first, id));
  return id;
}

bool Targets::has_turned(const Target& target) const {
  return target.now && target.now->holds != target.before.holds;
}

void Targets::arm(const Target& target) {
  tracer_.arm(target.before.site,
              std::min<uint32_t>(target.occurrence + 1, std::numeric_limits<Quota>::max()));
}

void Targets::read() {
  for (Target& target : targets_) target.now.reset();
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    goals_.note(seen);
    for (TargetId id = slots_[seen.site].first; id != kNone; id = next_at_site_[id]) {
      if (targets_[id].occurrence != nth) continue;
      targets_[id].now = seen;
      if (bytes != nullptr) targets_[id].bytes_now = *bytes;
    }
  });
}

}  // namespace adarare::search
