#include "tools/ensemble/scheduling/track_record.h"

#include <algorithm>
#include <cmath>

#include "libadarare/learn/trend.h"

namespace adarare::scheduling {
namespace {

constexpr double kStandardLimit = 5;
constexpr double kAverageRate = 0.3;

double saturate(double value) { return -std::expm1(-value); }

void move_average(double& average, double sample) { average += kAverageRate * (sample - average); }

double share_of(int64_t part, int64_t whole) {
  return whole > 0 ? std::clamp(static_cast<double>(part) / whole, 0.0, 1.0) : 0;
}

}  // namespace

double recent_mean(std::span<const double> samples, size_t count) {
  return learn::Moments(samples.last(std::min(count, samples.size()))).mean();
}

TrackRecord::TrackRecord(int64_t turn_ms, int64_t budget_ms)
    : turn_ms_(turn_ms), budget_ms_(budget_ms) {
  latched_[kHorizonRatio] = latched_[kHorizon2Ratio] = latched_[kHorizon8Ratio] = 1;
  latched_[kCtxUnc] = 1;
}

void TrackRecord::add(const Turn& turn) {
  for (size_t i = 0; i < kSignalCount; ++i) seen_[i].add(turn.context.signals[i]);
  ++turns_;
  barren_turns_ = turn.outcome.new_edges > 0 ? 0 : barren_turns_ + 1;
  last_end_ms_ = std::max(last_end_ms_, turn.end_ms);

  latch_rewards(turn.outcome.reward);
  latch_velocity(turn);
  latch_code(turn.outcome);
  latched_[kRoundsSinceImprove] = static_cast<double>(barren_turns_) / kRewardWindow;
  latched_[kCtxUnc] = 1 / std::sqrt(1.0 + turns_);
}

Context TrackRecord::context(int64_t now_ms, bool running) const {
  Context context{.signals = latched_};
  context.signals[kTimeSinceRun] = running ? 0 : share_of(now_ms - last_end_ms_, now_ms);
  context.signals[kElapsedFrac] = share_of(now_ms, budget_ms_);
  for (size_t i = 0; i < kSignalCount; ++i) {
    context.standardised[i] = seen_[i].standardise(context.signals[i], kStandardLimit);
  }
  return context;
}

void TrackRecord::latch_rewards(double reward) {
  if (rewards_.size() == kRewardWindow) rewards_.erase(rewards_.begin());
  rewards_.push_back(reward);

  const learn::Moments window(rewards_);
  const auto horizon_ratio = [&](size_t count) {
    return window.mean() > 0 ? recent_mean(rewards_, count) / window.mean() : 1;
  };
  trend_z_ = learn::mann_kendall_z(rewards_);
  latched_[kWinMean] = window.mean();
  latched_[kWinVar] = window.variance();
  latched_[kSlope] = learn::least_squares_slope(rewards_);
  latched_[kMkZ] = std::tanh(trend_z_);
  latched_[kHorizonRatio] = horizon_ratio(4);
  latched_[kHorizon2Ratio] = horizon_ratio(2);
  latched_[kHorizon8Ratio] = horizon_ratio(8);
}

// Finds are evaluated when a turn ends, so they count as spread evenly over it.
void TrackRecord::latch_velocity(const Turn& turn) {
  const int64_t span_ms = std::clamp<int64_t>(last_end_ms_, 1, turn_ms_);
  const int64_t since_ms = last_end_ms_ - span_ms;
  recent_finds_.push_back({turn.start_ms, turn.end_ms, turn.outcome.new_edges});
  std::erase_if(recent_finds_, [&](const Finds& finds) { return finds.end_ms <= since_ms; });

  double edges = 0;
  for (const Finds& finds : recent_finds_) {
    edges += finds.edges * (1 - share_of(since_ms - finds.start_ms, finds.end_ms - finds.start_ms));
  }
  latched_[kCovVelocity] = saturate(edges * 1000 / span_ms);
}

void TrackRecord::latch_code(const Outcome& outcome) {
  move_average(latched_[kGRarity], outcome.rarity);
  move_average(latched_[kGSec], saturate(outcome.memory_calls));
  move_average(latched_[kGBug], saturate(outcome.crashes));
}

}  // namespace adarare::scheduling
