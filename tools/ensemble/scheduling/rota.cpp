#include "tools/ensemble/scheduling/rota.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace adarare::scheduling {
namespace {

// Long enough to repay the start of a fuzzer, and short enough to try every harness early.
constexpr int64_t kFirstTurnMs = 5000;
// For a run that has too little time for those. Starting a fuzzer takes nearly as long.
constexpr int64_t kShortestTurnMs = 1000;
// Turns are short enough for each harness to have this many, so that there is something to share.
constexpr int64_t kRounds = 4;

// Harnesses differ in size by orders of magnitude, so this flattens fast: 0.41 for one edge, 0.82
// for a hundred.
double reward_for_edges(uint64_t new_edges) { return 1 - 1 / (1 + std::log1p(new_edges)); }

}  // namespace

Rota::Rota(const RotaOptions& options, const std::vector<bool>& is_available)
    : options_(options),
      scheduler_(options.scheduler),
      random_(options.scheduler.seed),
      records_(is_available.size()) {
  for (const bool available : is_available) {
    states_.push_back({.available = available});
    available_ += available;
  }
}

void Rota::recall(size_t harness, int64_t start_ms, int64_t end_ms, const Outcome& outcome) {
  const Loan loan{harness, "", start_ms, 0, decide_for(harness, start_ms).context};
  records_[harness].last_turn = ++turns_;
  ++states_[harness].running;
  finish(loan, end_ms, outcome);
  worked_ms_ = 0;
}

std::optional<Loan> Rota::begin(int64_t now_ms) {
  if (available_ == 0) return std::nullopt;
  // A rebuild may have changed any harness, so each run starts with a round. It begins with those
  // that an earlier run had no time for.
  const auto urgency = [&](size_t harness) {
    return std::tuple(!states_[harness].available, records_[harness].has_run,
                      records_[harness].last_turn);
  };
  size_t next = 0;
  for (size_t harness = 1; harness < records_.size(); ++harness) {
    if (urgency(harness) < urgency(next)) next = harness;
  }
  const bool is_overdue = turns_ + 1 - records_[next].last_turn >= kPatience * available_;
  const std::string_view reason = !records_[next].has_run ? "round"
                                  : is_overdue            ? "overdue"
                                                          : "scheduler";
  const Decision decision = reason == "scheduler" ? scheduler_.choose({now_ms, states_}, random_)
                                                  : decide_for(next, now_ms);
  ++states_[decision.engine].running;
  records_[decision.engine].has_run = true;
  records_[decision.engine].last_turn = ++turns_;
  // A rule may ask for more or less than a whole turn.
  const double turns = static_cast<double>(decision.length_ms) / options_.scheduler.turn_ms;
  return Loan{decision.engine, reason, now_ms, std::llround(turns * turn_ms()), decision.context};
}

void Rota::finish(const Loan& loan, int64_t end_ms, Outcome outcome) {
  outcome.reward = reward_for_edges(outcome.new_edges);
  scheduler_.report({loan.harness, loan.start_ms, end_ms, loan.context, outcome});
  --states_[loan.harness].running;
  records_[loan.harness].last_yield = outcome.new_edges;
  worked_ms_ += end_ms - loan.start_ms;
}

void Rota::retire(size_t harness) {
  available_ -= std::exchange(states_[harness].available, false);
}

// The scheduler still works out the harness's context, which it later learns from.
Decision Rota::decide_for(size_t harness, int64_t now_ms) {
  Request request{now_ms, states_};
  for (size_t other = 0; other < states_.size(); ++other) {
    request.engines[other].available = other == harness;
  }
  return scheduler_.choose(request, random_);
}

// Turns grow with the run, since changing harness costs less the more seldom it is done.
int64_t Rota::turn_ms() const {
  const int64_t longest_ms = options_.scheduler.turn_ms;
  if (options_.has_fixed_turn) return longest_ms;
  const int64_t turns = kRounds * static_cast<int64_t>(available_);
  int64_t length_ms = std::max(kFirstTurnMs, worked_ms_ / turns);
  if (options_.duration_ms) {
    const auto workers = static_cast<int64_t>(options_.scheduler.workers);
    length_ms = std::min(length_ms, *options_.duration_ms * workers / turns);
  }
  return std::min(std::max(length_ms, kShortestTurnMs), longest_ms);
}

}  // namespace adarare::scheduling
