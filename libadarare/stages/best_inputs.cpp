#include "libadarare/stages/best_inputs.h"

#include <algorithm>
#include <utility>

namespace adarare::stages {
namespace {

constexpr size_t kFreshSlots = 64;

GaugeScale scale_for(Signal signal) {
  constexpr std::array kScales = {kGaugeOfDistance, kGaugeOfEntries, kGaugeOfHeadroom};
  return kScales.at(signal);
}

}  // namespace

BestInputs::BestInputs(exec::Tracer& tracer, const solver::OpenComparisons& open, Signals wanted)
    : tracer_(tracer),
      open_(open),
      wanted_(wanted),
      pool_(tracer.sites().size() + kEntrySlots + 1, kMostBytes),
      slots_(tracer.sites().size() + kEntrySlots),
      last_run_(tracer.sites().size()) {
  for (Lists& lists : lists_) {
    lists.watched.resize(tracer.sites().size());
    lists.all.reserve(slots_.size());
    lists.fresh.reserve(kFreshSlots);
  }
}

// Where entries are not wanted, a table is an object like any other.
Signal BestInputs::signal_of(exec::SiteId site) const {
  const binary::SiteRole role = tracer_.sites()[site].role;
  if (role == binary::SiteRole::kTest) return kDistance;
  return role == binary::SiteRole::kTable && wanted_[kData] ? kData : kHeadroom;
}

bool BestInputs::has_more_to_gain(exec::SiteId site) const {
  const binary::ComparisonSite& code = tracer_.sites()[site];
  if (!wanted_[signal_of(site)] || code.kind == binary::ComparisonKind::kSwitch) return false;
  return slots_[site].gains < kMostGainsOfASite && open_.is_open(site) &&
         tracer_.channel().gauges()[site].least != 0;
}

void BestInputs::refresh() {
  const bool is_first = !std::exchange(has_started_, true);
  for (exec::SiteId site = 0; site < tracer_.sites().size(); ++site) {
    const binary::ComparisonSite& code = tracer_.sites()[site];
    Gauge& gauge = tracer_.channel().gauges()[site];
    if (is_first) {
      gauge = {.least = UINT64_MAX,
               .first_entry = code.first_entry,
               .unused_bits = static_cast<uint8_t>(64 - 8 * code.width)};
    }
    const bool is_watched = has_more_to_gain(site);
    gauge.scale = is_watched ? scale_for(signal_of(site)) : kGaugeIsOff;
    lists_[signal_of(site)].watched[site] = is_watched ? kWatched : 0;
    if (!open_.is_open(site)) clear(slots_[site]);
  }
  for (Lists& lists : lists_) {
    std::erase_if(lists.all, [&](SlotId id) {
      return !(slots_[id].is_listed = slots_[id].input.has_value());
    });
  }
}

void BestInputs::watch(std::optional<Signal> signal) {
  for (size_t each = 0; each < lists_.size(); ++each) {
    if (signal.value_or(Signal(each)) == each) tracer_.arm_each(lists_[each].watched);
  }
}

bool BestInputs::keep_gains(const exec::Input& input, exec::Bytes parent, Random& random) {
  if (!has_started_) return false;
  ++runs_;
  bool is_extreme = false;
  bool has_gained = false;
  bool has_new_entry = false;
  std::optional<corpus::InputPool::Id> copy;
  Lineage lineage = {input.origin.seed};
  tracer_.for_each_gain([&](const exec::Gain& gain) {
    const bool is_entry = gain.is_new_entry();
    is_extreme = is_extreme || (!is_entry && tracer_.sites()[gain.site].is_probe());
    if (std::exchange(last_run_[gain.site], runs_) == runs_) return;
    ++slots_[gain.site].gains;
    if (!std::exchange(has_gained, true) && input.bytes.size() <= kLargestInput) {
      copy = pool_.add(input.bytes);
      if (!parent.empty()) lineage.focus = Focus(input.bytes, parent, random);
    }
    if (!copy) return;
    if (!is_entry) {
      give(gain.site, tracer_.sites()[gain.site].is_probe() ? kHeadroom : kDistance, *copy,
           lineage);
    } else if (!std::exchange(has_new_entry, true)) {
      give(slot_for_entry(random), kData, *copy, lineage);
    }
  });
  if (copy) pool_.release(*copy);
  return is_extreme;
}

// A free one, or else one that has had much time.
BestInputs::SlotId BestInputs::slot_for_entry(Random& random) {
  const std::vector<SlotId>& taken = lists_[kData].all;
  if (taken.size() < kEntrySlots) return tracer_.sites().size() + taken.size();
  const SlotId one = taken[random.below(taken.size())];
  const SlotId other = taken[random.below(taken.size())];
  return slots_[one].seconds > slots_[other].seconds ? one : other;
}

void BestInputs::give(SlotId id, Signal signal, corpus::InputPool::Id input,
                      const Lineage& lineage) {
  Slot& slot = slots_[id];
  clear(slot);
  pool_.hold(input);
  slot.input = input;
  slot.lineage = lineage;
  slot.seconds = 0;
  Lists& lists = lists_[signal];
  if (!std::exchange(slot.is_listed, true)) lists.all.push_back(id);
  // Only a mutant's gain is likely to be the first of several.
  if (lineage.focus.empty()) return;
  std::erase(lists.fresh, id);
  if (lists.fresh.size() == kFreshSlots) lists.fresh.erase(lists.fresh.begin());
  lists.fresh.push_back(id);
}

void BestInputs::clear(Slot& slot) {
  if (slot.input) pool_.release(*slot.input);
  slot.input.reset();
}

std::optional<BestInputs::SlotId> BestInputs::pick(Signal signal, Random& random) {
  constexpr int kCandidates = 4;
  Lists& lists = lists_[signal];
  if (!lists.fresh.empty() && random.chance(0.5)) {
    const SlotId latest = lists.fresh.back();
    // It stays for a few bursts, since one seldom gains again.
    if (!slots_[latest].input || random.chance(0.25)) lists.fresh.pop_back();
    if (slots_[latest].input) return latest;
  }
  std::optional<SlotId> best;
  for (int i = 0; i < kCandidates && !lists.all.empty(); ++i) {
    const SlotId id = lists.all[random.below(lists.all.size())];
    if (slots_[id].input && (!best || slots_[id].seconds < slots_[*best].seconds)) best = id;
  }
  return best;
}

std::vector<std::string> BestInputs::inputs() const {
  std::vector<std::string> all;
  pool_.for_each([&](corpus::InputPool::Id id) { all.emplace_back(exec::as_text(pool_[id])); });
  return all;
}

}  // namespace adarare::stages
