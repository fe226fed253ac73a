#include "libadarare/stages/solver/instances.h"

#include <algorithm>
#include <utility>

namespace adarare::solver {
namespace {

constexpr size_t kMostOpenInstances = 256;
constexpr size_t kLookUpsOfEachKind = 64;
// What is left over is for instances that are met on the way.
constexpr size_t kMostInstances = 1024;

}  // namespace

ComparisonInstances::ComparisonInstances(Tracer& tracer, OpenComparisons& open)
    : tracer_(tracer), open_(open), terms_(kMostInstances), slots_(tracer.sites().size()) {
  instances_.reserve(kMostInstances);
  next_at_site_.reserve(kMostInstances);
  integer_look_ups_.kept.reserve(kLookUpsOfEachKind);
  bytes_look_ups_.kept.reserve(kLookUpsOfEachKind);
}

ComparisonInstance ComparisonInstances::describe(const Comparison& comparison, uint32_t occurrence,
                                                 const binary::BytesRecord* bytes) {
  ComparisonInstance instance{.before = comparison, .occurrence = occurrence};
  if (bytes != nullptr) instance.bytes = *bytes;
  return instance;
}

void ComparisonInstances::choose(Random& random, const std::vector<bool>* only,
                                 bool only_next_checks) {
  for (const ComparisonInstance& instance : instances_) slots_[instance.before.site].first = kNone;
  instances_.clear();
  next_at_site_.clear();
  promise_ = 0;
  ++choices_;

  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord*) {
    open_.note(seen);
    count_streak(seen, nth);
  });
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    if (only != nullptr && (seen.site >= only->size() || !(*only)[seen.site])) return;
    if (is_next_check(seen, nth, random)) {
      ComparisonInstance check = describe(seen, nth, bytes);
      check.is_next_check = true;
      if (add(check)) promise_ += 1;
    } else if (only_next_checks) {
      return;
    } else if (open_.is_open(seen.site)) {
      consider_open(describe(seen, nth, bytes), only != nullptr, random);
    } else if (open_.is_worth_looking_up(seen)) {
      (bytes != nullptr ? bytes_look_ups_ : integer_look_ups_)
          .offer(describe(seen, nth, bytes), random);
    }
  });
  for (Reservoir* look_ups : {&integer_look_ups_, &bytes_look_ups_}) {
    for (ComparisonInstance& instance : look_ups->kept) {
      instance.is_look_up = true;
      add(instance);
    }
    look_ups->kept.clear();
    look_ups->offered = 0;
  }
}

void ComparisonInstances::count_streak(const Comparison& seen, uint32_t nth) {
  Slot& slot = slots_[seen.site];
  if (nth == 0) slot.streak = 0;
  slot.executions = nth + 1;
  if (seen.holds && slot.streak == nth) ++slot.streak;
}

// One site may check the sum of each record, and the first that passes closes it. So the failure
// that ends a streak of passes is worked on, if no seed has got further. Where that is no checksum
// it resists, and is taken up ever more rarely.
bool ComparisonInstances::is_next_check(const Comparison& seen, uint32_t nth, Random& random) {
  Slot& slot = slots_[seen.site];
  if (nth == 0 || nth != slot.streak || nth + 1 != slot.executions || nth < slot.longest_streak ||
      !may_check_sum(tracer_.sites()[seen.site])) {
    return false;
  }
  const double promise = open_.promise(seen.site);
  if (std::exchange(slot.longest_streak, nth) < nth) return true;
  if (!random.chance(4 * promise * promise)) return false;
  open_.count_attempt(seen.site);
  return true;
}

// A site that has resisted is taken up ever more rarely, since most such can never be turned. It
// gets two instances: the occurrence that came closest, and any other.
void ComparisonInstances::consider_open(const ComparisonInstance& candidate, bool is_wanted,
                                        Random& random) {
  const SiteId site = candidate.before.site;
  Slot& slot = slots_[site];
  if (std::exchange(slot.choice, choices_) != choices_) {
    const double promise = is_wanted ? 1 : open_.promise(site);
    if (instances_.size() >= kMostOpenInstances || !random.chance(4 * promise * promise)) return;
    promise_ += promise;
    open_.count_attempt(site);
    add(candidate);
    return;
  }
  if (slot.first == kNone) return;

  const InstanceId second = next_at_site_[slot.first];
  ComparisonInstance& closest = instances_[second == kNone ? slot.first : second];
  const ComparisonSite& code = site_of(candidate);
  if (code.kind != ComparisonKind::kSwitch && !compares_bytes(code) &&
      magnitude(change_to_turn(code, candidate.before)) <
          magnitude(change_to_turn(code, closest.before))) {
    closest = candidate;
  } else if (second == kNone) {
    add(candidate);
  } else if (random.below(candidate.occurrence) == 0) {
    instances_[slot.first] = candidate;
  }
}

void ComparisonInstances::Reservoir::offer(const ComparisonInstance& instance, Random& random) {
  kept.resize(std::min<size_t>(++offered, kLookUpsOfEachKind));
  if (const auto place = random.place_in_sample(offered, kLookUpsOfEachKind))
    kept[*place] = instance;
}

std::optional<InstanceId> ComparisonInstances::add(const ComparisonInstance& instance) {
  if (instances_.size() == kMostInstances) return std::nullopt;
  const auto id = static_cast<InstanceId>(instances_.size());
  instances_.push_back(instance);
  terms_[id].count = 0;
  next_at_site_.push_back(std::exchange(slots_[instance.before.site].first, id));
  return id;
}

bool ComparisonInstances::add_term(InstanceId id, const Term& term) {
  Terms& terms = terms_[id];
  if (terms.count == terms.all.size()) return false;
  terms.all[terms.count++] = term;
  return true;
}

bool ComparisonInstances::has_turned(const ComparisonInstance& instance) const {
  return instance.now && instance.now->holds != instance.before.holds;
}

void ComparisonInstances::arm(const ComparisonInstance& instance) {
  tracer_.arm(instance.before.site, std::min<uint32_t>(instance.occurrence + 1, exec::kMostQuota));
}

uint32_t ComparisonInstances::read(bool ended_well) {
  uint32_t new_outcomes = 0;
  for (ComparisonInstance& instance : instances_) instance.now.reset();
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    if (ended_well && open_.note(seen)) ++new_outcomes;
    for (InstanceId id = slots_[seen.site].first; id != kNone; id = next_at_site_[id]) {
      if (instances_[id].occurrence != nth) continue;
      instances_[id].now = seen;
      if (bytes != nullptr) instances_[id].bytes_now = *bytes;
    }
  });
  return new_outcomes;
}

}  // namespace adarare::solver
