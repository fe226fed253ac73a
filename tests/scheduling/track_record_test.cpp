#include "tools/ensemble/scheduling/track_record.h"

#include <cmath>

#include "tests/harness/catch.h"
#include "tests/scheduling/simulation.h"

namespace adarare::scheduling {
namespace {

// Back-to-back turns from time 0, with a budget of 100 turns.
TrackRecord history_of(const std::vector<Outcome>& outcomes) {
  TrackRecord history(kTurn, 100 * kTurn);
  int64_t now_ms = 0;
  for (const Outcome& outcome : outcomes) {
    history.add({0, now_ms, now_ms + kTurn, history.context(now_ms, false), outcome});
    now_ms += kTurn;
  }
  return history;
}

TEST_CASE("all 15 signals match values worked out separately") {
  std::vector<Outcome> outcomes = {{0.9},  {0.5}, {0.5}, {0.7},  {0}, {0.5},
                                   {0.25}, {0},   {0},   {0.25}, {0}, {0}};
  outcomes[9] = {.reward = 0.25, .new_edges = 5, .crashes = 1, .rarity = 0.8, .memory_calls = 2};
  const Signals signals = history_of(outcomes).context(16 * kTurn, false).signals;

  CHECK(signals[kWinMean] == Approx(0.3));
  CHECK(signals[kWinVar] == Approx(1.095 / 11));
  CHECK(signals[kCovVelocity] == 0);
  CHECK(signals[kSlope] == Approx(-0.0695804196));
  CHECK(signals[kMkZ] == Approx(std::tanh(-2.6748929446)));
  CHECK(signals[kHorizonRatio] == Approx(0.0625 / 0.3));
  CHECK(signals[kHorizon2Ratio] == 0);
  CHECK(signals[kHorizon8Ratio] == Approx(0.125 / 0.3));
  CHECK(signals[kRoundsSinceImprove] == Approx(2.0 / 84));
  CHECK(signals[kTimeSinceRun] == 0.25);
  CHECK(signals[kElapsedFrac] == 0.16);
  CHECK(signals[kGRarity] == Approx(0.3 * 0.49 * 0.8));
  CHECK(signals[kGSec] == Approx(0.3 * 0.49 * (1 - std::exp(-2))));
  CHECK(signals[kGBug] == Approx(0.3 * 0.49 * (1 - std::exp(-1))));
  CHECK(signals[kCtxUnc] == Approx(1 / std::sqrt(13)));
}

TEST_CASE("velocity counts the part of each overlapping turn that is recent") {
  TrackRecord history = history_of({{.new_edges = 60}});
  CHECK(history.context(kTurn, false).signals[kCovVelocity] == Approx(1 - std::exp(-0.5)));
  history.add({.start_ms = kTurn / 2, .end_ms = kTurn * 3 / 2, .outcome = {.new_edges = 90}});
  CHECK(history.context(9 * kTurn, false).signals[kCovVelocity] == Approx(1 - std::exp(-1)));
}

TEST_CASE("only the two clocks move while an engine waits") {
  const TrackRecord history = history_of({{0.5, 3}, {0.2, 1}});
  Signals later = history.context(200 * kTurn, false).signals;
  CHECK(later[kElapsedFrac] == 1);
  CHECK(later[kTimeSinceRun] == 0.99);
  CHECK(history.context(200 * kTurn, true).signals[kTimeSinceRun] == 0);
  later[kElapsedFrac] = 0.02;
  later[kTimeSinceRun] = 0;
  CHECK(later == history.context(2 * kTurn, false).signals);
}

TEST_CASE("a reward leaves the window after 84 turns, and 0/0 is 1") {
  std::vector<Outcome> outcomes(84);
  outcomes[0].reward = 1;
  CHECK(history_of(outcomes).context(0, false).signals[kWinMean] == Approx(1.0 / 84));
  outcomes.emplace_back();
  const Signals signals = history_of(outcomes).context(0, false).signals;
  CHECK(signals[kWinMean] == 0);
  CHECK(signals[kHorizonRatio] == 1);
}

TEST_CASE("signals are standardised against earlier selections, and clamped") {
  const TrackRecord history = history_of(std::vector<Outcome>(3));  // chosen at 0%, 1% and 2%
  CHECK(history.context(3 * kTurn, false).standardised[kElapsedFrac] == Approx(2));
  CHECK(history.context(50 * kTurn, false).standardised[kElapsedFrac] == 5);
}

}  // namespace
}  // namespace adarare::scheduling
