#include "libadarare/engine/time_budget.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace adarare::engine {
namespace {

constexpr SectionId kSharesSection = {"shares", 2};
// It ends with the solver.
constexpr SectionId kFirstSharesSection = {"shares", 1};

// One burst, so that the search is never left out for long.
constexpr uint32_t kShortestTurn = 32;
// afl-fuzz syncs with other instances only between turns.
constexpr double kLongestTurnSeconds = 20;
// AFL++'s own stages still pay for a round trip or a fork, so a second of theirs buys less.
constexpr double kAflWeightBesideBatches = 0.3;

}  // namespace

// The head start lets the search begin before afl-fuzz's first long stage.
TurnLength::TurnLength(std::optional<double> share_of_executions)
    : share_of_executions_(share_of_executions), afl_lead_(share_of_executions ? 0 : 0.01) {}

double TurnLength::own_for_each_of_afl(const schedule::Strategy& strategy) const {
  if (share_of_executions_) return *share_of_executions_ / (1 - *share_of_executions_);
  double own = 0;
  for (size_t maker = exec::kHavoc; maker < strategy.time.size(); ++maker) {
    own += strategy.time_of(maker) * (maker >= exec::kPursuit ? demands_[maker] : 1);
  }
  const double afl = strategy.time[exec::kAfl] * (is_batched_ ? kAflWeightBesideBatches : 1);
  // Neither side can be stopped altogether.
  return std::clamp(own / std::max(afl, 1e-9), 0.01, 100.0);
}

uint32_t TurnLength::start(const schedule::Strategy& strategy, double usual_seconds,
                           bool is_only_stage) {
  constexpr double kInputsWhenAlone = 1024;
  is_only_stage_ = is_only_stage;
  executions_ = 0;
  seconds_ = 0;
  afl_executions_ = 0;
  afl_seconds_ = 0;
  const double owed = afl_lead_ * own_for_each_of_afl(strategy);
  const double inputs = share_of_executions_ ? owed : owed / usual_seconds;
  const double most = std::min(kLongestTurnSeconds / usual_seconds, 1e9);
  return std::max<double>(std::min(is_only_stage ? kInputsWhenAlone : inputs, most), kShortestTurn);
}

void TurnLength::spend(exec::Maker maker, double seconds, const schedule::Strategy& strategy) {
  const double cost = share_of_executions_ ? 1 : seconds;
  if (maker == exec::kAfl) {
    afl_lead_ += cost;
    ++afl_executions_;
    afl_seconds_ += seconds;
    return;
  }
  afl_lead_ -= cost / own_for_each_of_afl(strategy);
  ++executions_;
  seconds_ += seconds;
}

double TurnLength::inputs_owed(const schedule::Strategy& strategy) const {
  if (!share_of_executions_ || is_only_stage_) return std::numeric_limits<double>::infinity();
  return afl_lead_ * own_for_each_of_afl(strategy);
}

bool TurnLength::is_over() const {
  return executions_ >= kShortestTurn &&
         (seconds_ >= kLongestTurnSeconds || (afl_lead_ <= 0 && !is_only_stage_));
}

bool TurnLength::afl_is_overdue(const schedule::Strategy& strategy, double window_seconds) const {
  // What AFL++'s havoc makes of an average seed.
  constexpr uint64_t kShortestAflTurn = 256;
  return !share_of_executions_ && afl_executions_ >= kShortestAflTurn &&
         afl_seconds_ * (1 + own_for_each_of_afl(strategy)) >= window_seconds;
}

exec::Maker StageShares::pick(const schedule::Strategy& strategy, const Weights& demands,
                              Random& random) {
  // Learning refines the arm's split and never overturns it: the stage that Thompson sampling
  // favours by finds per second has its weight tripled, and no more.
  constexpr double kFavouritesBonus = 3;
  for (size_t stage = 0; stage < shares_.size(); ++stage) {
    shares_[stage] = strategy.time_of(stage) * demands[stage];
  }
  const auto may_run = [&](size_t stage) { return shares_[stage] > 0; };
  const auto contenders = std::ranges::count_if(shares_, [](double share) { return share > 0; });
  if (contenders == 0) shares_[exec::kHavoc] = 1;
  if (contenders > 1) shares_[yields_.pick(random, may_run)] *= kFavouritesBonus;

  const double sum = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  std::optional<size_t> best;
  for (size_t stage = 0; stage < shares_.size(); ++stage) {
    shares_[stage] /= sum;
    if (may_run(stage) && (!best || credits_[stage] > credits_[*best])) best = stage;
  }
  return static_cast<exec::Maker>(best.value_or(exec::kHavoc));
}

void StageShares::spend(exec::Maker maker, double seconds) {
  for (size_t stage = 0; stage < shares_.size(); ++stage) {
    credits_[stage] += shares_[stage] * seconds;
  }
  credits_[maker] -= seconds;
  yields_.spend(maker, seconds);
}

void StageShares::save(Sections& sections) const { sections.put(kSharesSection, yields_); }

bool StageShares::restore(const Sections& sections) {
  auto saved = yields_;
  if (sections.has(kFirstSharesSection)) {
    learn::YieldBandit<exec::kSolver + 1> first(kFindsRemembered);
    sections.get(kFirstSharesSection, first);
    yields_.adopt(first);
  } else if (sections.get(kSharesSection, saved)) {
    yields_ = saved;
  }
  return true;
}

}  // namespace adarare::engine
