#include "libadarare/stages/solver/open_comparisons.h"

#include <algorithm>
#include <iterator>

#include "libadarare/support/random.h"

namespace adarare::solver {
namespace {

constexpr Quota kOpenQuota = 64;
// A switch is often a parser's main loop, and may be given its next case late in the input.
constexpr Quota kSwitchQuota = exec::kMostQuota;
constexpr Quota kLookUpQuota = 128;

constexpr size_t kRememberedEntries = 1 << 16;
constexpr uint32_t kMostTries = 2;

uint64_t entry_hash(const Comparison& comparison, Side side) {
  const uint64_t place = 2 * uint64_t{comparison.site} + static_cast<uint64_t>(side);
  return Random(Random(place).next() ^ operand(comparison, side)).next();
}

}  // namespace

OpenComparisons::OpenComparisons(const std::vector<ComparisonSite>& sites)
    : sites_(sites), entries_(kRememberedEntries) {
  size_t outcomes = 0;
  for (const ComparisonSite& site : sites) {
    const bool is_switch = site.kind == ComparisonKind::kSwitch;
    const auto own_outcomes = static_cast<uint32_t>(is_switch ? site.cases.size() : 2);
    states_.push_back({.first_outcome = outcomes, .outcomes_left = own_outcomes});
    quotas_.push_back(site.is_probe() ? 0 : is_switch ? kSwitchQuota : kOpenQuota);
    outcomes += own_outcomes;
  }
  seen_.resize(outcomes);
  offered_.reserve(sites.size());
}

bool OpenComparisons::may_look_up(SiteId site) const {
  const ComparisonSite& code = sites_[site];
  return !code.right_is_constant && (code.kind == ComparisonKind::kEqual || compares_bytes(code));
}

bool OpenComparisons::is_spent(const Comparison& comparison, Side side) const {
  const uint64_t hash = entry_hash(comparison, side);
  const Entry& known = entries_[hash % kRememberedEntries];
  return known.hash == hash && known.tries >= kMostTries;
}

bool OpenComparisons::is_worth_looking_up(const Comparison& comparison) const {
  return !comparison.holds && may_look_up(comparison.site) && !is_spent(comparison, Side::kLeft) &&
         !is_spent(comparison, Side::kRight);
}

void OpenComparisons::count_look_up(const Comparison& comparison, Side entry) {
  const uint64_t hash = entry_hash(comparison, entry);
  Entry& known = entries_[hash % kRememberedEntries];
  if (known.hash != hash) known = {.hash = hash};
  ++known.tries;
}

bool OpenComparisons::note(const Comparison& comparison) {
  const SiteId site = comparison.site;
  if (!is_open(site) || sites_[site].is_probe()) return false;
  size_t outcome = comparison.holds ? 1 : 0;
  if (sites_[site].kind == ComparisonKind::kSwitch) {
    const std::vector<uint64_t>& cases = sites_[site].cases;
    outcome = std::ranges::lower_bound(cases, comparison.left) - cases.begin();
    if (outcome == cases.size() || cases[outcome] != comparison.left) return false;
  }
  if (!is_open_case(site, outcome)) return false;
  see(site, outcome);
  return true;
}

void OpenComparisons::see(SiteId site, size_t outcome) {
  State& state = states_[site];
  seen_[state.first_outcome + outcome] = true;
  // A switch that has just yielded is likely to yield again.
  state.attempts = 0;
  if (--state.outcomes_left == 0) quotas_[site] = may_look_up(site) ? kLookUpQuota : 0;
}

void OpenComparisons::offer(const Comparison& comparison, SeedId seed, double cost) {
  const SiteId site = comparison.site;
  State& state = states_[site];
  if (state.witness && state.witness_cost <= cost) return;
  // A closed site is still worth a seed if it may be a look-up in a table of strings. Nearly every
  // seed compares unequal integers somewhere, so those alone would have the solver take them all.
  if (!is_open(site) && !(compares_bytes(sites_[site]) && is_worth_looking_up(comparison))) return;
  if (!state.witness) offered_.push_back(site);
  state.witness = seed;
  state.witness_cost = cost;
}

std::optional<SeedId> OpenComparisons::take_seed() {
  constexpr uint32_t kMostOutcomesCounted = 8;
  std::erase_if(offered_, [&](SiteId site) {
    if (!is_open(site) && !compares_bytes(sites_[site])) states_[site].witness.reset();
    return !states_[site].witness;
  });
  std::optional<SeedId> best;
  for (const SiteId site : offered_) {
    const SeedId seed = states_[site].witness.value_or(0);
    scores_[seed] +=
        std::clamp(outcomes_left(site), 1U, kMostOutcomesCounted) * promise(site) * promise(site);
    if (!best || scores_[seed] > scores_[*best]) best = seed;
  }
  std::erase_if(offered_, [&](SiteId site) {
    std::optional<SeedId>& witness = states_[site].witness;
    scores_[witness.value_or(0)] = 0;
    if (witness != best) return false;
    witness.reset();
    if (!is_open(site)) count_attempt(site);
    return true;
  });
  return best;
}

OpenComparisons::Saved OpenComparisons::saved() const {
  Saved saved = {states_, seen_};
  std::ranges::copy_if(entries_, std::back_inserter(saved.entries), &Entry::tries);
  return saved;
}

bool OpenComparisons::restore(const Saved& saved, size_t seeds) {
  const auto fits = [&](const State& state) { return !state.witness || *state.witness < seeds; };
  if (saved.states.size() != states_.size() || saved.seen.size() != seen_.size() ||
      !std::ranges::all_of(saved.states, fits)) {
    return false;
  }
  for (SiteId site = 0; site < states_.size(); ++site) {
    State& state = states_[site];
    for (size_t outcome = state.outcomes_left; outcome-- > 0;) {
      if (saved.seen[state.first_outcome + outcome]) see(site, outcome);
    }
    State::fields(state) = State::fields(saved.states[site]);
    if (state.witness) offered_.push_back(site);
  }
  for (const Entry& entry : saved.entries) entries_[entry.hash % kRememberedEntries] = entry;
  return true;
}

}  // namespace adarare::solver
