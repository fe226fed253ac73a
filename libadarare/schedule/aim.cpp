#include "libadarare/schedule/aim.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace adarare::schedule {
namespace {

// What a changed line gets wrong often shows only at the next test or use of its result.
constexpr float kNearnessPastBranch = 0.25F;
constexpr float kLeastNearness = 0.05F;
// Each branch that has never been taken is one more thing for the fuzzer to get right.
constexpr float kPullPastBranch = 0.5F;

}  // namespace

Aim::Aim(Lines lines, const corpus::Seeds& seeds, uint64_t random_seed)
    : table_(std::move(lines.table)),
      spots_(std::move(lines.spots)),
      seeds_(seeds),
      random_(random_seed),
      states_(table_.blocks().size()),
      wanted_sites_(table_.site_count()),
      is_in_work_(states_.size()) {
  for (const auto& spot : spots_) {
    if (std::exchange(states_[spot.block].has_lines, true)) continue;
    states_[spot.block].nearness = 1;
    near_.push_back(spot.block);
  }
  mark_beyond();
  mark_relevant();
  pulling_.reserve(states_.size());
  running_weights_.reserve(states_.size());
  work_.reserve(states_.size());
}

// It keeps to the function: a callee's blocks are also run by seeds that have nothing to do with
// it.
void Aim::mark_beyond() {
  for (size_t i = 0; i < near_.size(); ++i) {
    const auto next = table_.branches().after(near_[i]);
    const float nearness = states_[near_[i]].nearness * (next.size() > 1 ? kNearnessPastBranch : 1);
    for (const BlockId block : next) {
      if (nearness < kLeastNearness || states_[block].nearness > 0) continue;
      states_[block].nearness = std::min(nearness, kNearnessPastBranch);
      near_.push_back(block);
    }
  }
}

void Aim::mark_relevant() {
  std::vector<BlockId> pending = near_;
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (std::exchange(states_[block].is_relevant, true)) continue;
    for (const auto* graph : {&table_.branches(), &table_.calls()}) {
      pending.insert(pending.end(), graph->before(block).begin(), graph->before(block).end());
    }
  }
}

void Aim::add(SeedId seed, exec::Trace trace, double seconds) {
  if (by_seed_.size() <= seed) by_seed_.resize(size_t{seed} + 1);
  SeedState& own = by_seed_[seed];
  own.run_seconds = own.is_known ? std::min(own.run_seconds, seconds) : seconds;
  if (std::exchange(own.is_known, true)) return;
  exec::for_each_hit(trace,
                     [&](exec::EdgeId id, uint8_t) { table_.mark_run(id, is_in_work_, work_); });
  own.runs_lines =
      std::ranges::any_of(work_, [&](BlockId block) { return states_[block].has_lines; });
  for (const BlockId block : work_) {
    is_in_work_[block] = false;
    if (states_[block].is_relevant) keep(seed, states_[block]);
  }
  work_.clear();
}

void Aim::keep(SeedId seed, State& state) {
  constexpr size_t kSmallestKept = 4;
  const size_t sample_size = state.has_lines ? 256 : 16;
  if (++state.seeds == 1) has_grown_ = true;
  if (state.sample.size() < sample_size) {
    state.sample.push_back(seed);
  } else if (const size_t place = random_.below(state.seeds); place < sample_size) {
    state.sample[place] = seed;
  }
  const auto is_larger = [&](SeedId other) { return seeds_[other].size > seeds_[seed].size; };
  state.smallest.insert(std::ranges::find_if(state.smallest, is_larger), seed);
  if (state.smallest.size() > kSmallestKept) state.smallest.pop_back();
}

// A block that has not run is a goal. It is a lesser one if each of its lines has run elsewhere, as
// in another clone.
void Aim::set_goals() {
  constexpr float kWorthOfAnotherCopy = 0.25F;
  for (State& state : states_) state.pull = state.has_lines ? kWorthOfAnotherCopy : state.nearness;
  for (auto first = spots_.begin(); first != spots_.end();) {
    const auto end = std::find_if(first, spots_.end(), [&](const auto& spot) {
      return spot.file != first->file || spot.line != first->line;
    });
    const auto has_run = [&](const auto& spot) { return states_[spot.block].seeds > 0; };
    const bool is_new = std::none_of(first, end, has_run);
    for (; first != end; ++first) {
      if (is_new || has_run(*first)) states_[first->block].pull = 1;
    }
  }
}

// Carries each goal's pull backwards to the first blocks that have run, the strongest first. A pull
// that is not 0 stays so, however far it goes.
void Aim::spread_pull() {
  constexpr float kLeastPull = 1e-30F;
  const auto is_weaker = [&](BlockId a, BlockId b) { return states_[a].pull < states_[b].pull; };
  const auto add_work = [&](BlockId block) {
    if (states_[block].seeds > 0 || is_in_work_[block]) return;
    is_in_work_[block] = true;
    work_.push_back(block);
    std::ranges::push_heap(work_, is_weaker);
  };
  for (const BlockId block : near_) add_work(block);
  while (!work_.empty()) {
    std::ranges::pop_heap(work_, is_weaker);
    const BlockId block = work_.back();
    work_.pop_back();
    for (const auto* graph : {&table_.branches(), &table_.calls()}) {
      for (const BlockId before : graph->before(block)) {
        if (is_in_work_[before]) continue;
        const bool is_choice = graph->after(before).size() > 1 && states_[before].seeds == 0;
        const float pull = states_[block].pull * (is_choice ? kPullPastBranch : 1);
        states_[before].pull = std::max({states_[before].pull, pull, kLeastPull});
        add_work(before);
      }
    }
  }
  std::fill(is_in_work_.begin(), is_in_work_.end(), false);
}

void Aim::refresh_if_due(exec::Time now) {
  // Keeps a block that has just begun to pull from taking all the time.
  constexpr double kStartingSeconds = 0.05;
  if (now < next_refresh_) return;
  next_refresh_ = now + std::chrono::microseconds(1000 + pulling_.size());
  if (std::exchange(has_grown_, false)) {
    next_refresh_ += std::chrono::microseconds(2 * states_.size());
    set_goals();
    spread_pull();
    pulling_.clear();
    for (BlockId block = 0; block < states_.size(); ++block) {
      const bool pulls = states_[block].seeds > 0 && states_[block].pull > 0;
      if (pulls) pulling_.push_back(block);
      const auto& code = table_.blocks()[block];
      std::fill(wanted_sites_.begin() + code.first_site, wanted_sites_.begin() + code.end_site,
                pulls);
    }
  }
  // Dividing by the time spent has shares grow as the root of a weight, so the pull is squared. A
  // block that many seeds run is also run by the mutants that are made for other blocks.
  running_weights_.clear();
  double sum = 0;
  for (const BlockId block : pulling_) {
    const State& state = states_[block];
    const double pull = state.pull;
    sum += pull * pull / (std::sqrt(state.seeds) * (kStartingSeconds + state.seconds));
    running_weights_.push_back(sum);
  }
}

std::optional<Aim::Pick> Aim::pick() {
  if (pulling_.empty()) return std::nullopt;
  const auto place = std::lower_bound(running_weights_.begin(), running_weights_.end() - 1,
                                      random_.uniform() * running_weights_.back());
  const BlockId block = pulling_[place - running_weights_.begin()];
  const std::optional<SeedId> seed = pick_seed(block);
  return seed ? std::optional(Pick{*seed, block}) : std::nullopt;
}

// In a small seed a mutation is likely to hit what matters, and the others bring variety. Of a few
// draws it takes the one that will have had least time after a burst, so slow seeds get fewer.
std::optional<SeedId> Aim::pick_seed(BlockId block) {
  constexpr double kShareOfSmallest = 0.4;
  constexpr int kDraws = 4;
  constexpr double kRunsInABurst = 32;
  const auto cost = [&](SeedId seed) {
    return by_seed_[seed].seconds + kRunsInABurst * by_seed_[seed].run_seconds;
  };
  const State& state = states_[block];
  const auto& pool = random_.chance(kShareOfSmallest) ? state.smallest : state.sample;
  std::optional<SeedId> best;
  for (int draw = 0; draw < kDraws; ++draw) {
    const SeedId seed = pool[random_.below(pool.size())];
    if (!seeds_[seed].is_usable()) continue;
    if (!best || cost(seed) < cost(*best)) best = seed;
  }
  return best;
}

void Aim::charge(const Pick& pick, double seconds) {
  states_[pick.block].seconds += seconds;
  by_seed_[pick.seed].seconds += seconds;
}

}  // namespace adarare::schedule
