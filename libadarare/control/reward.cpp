#include "libadarare/control/reward.h"

#include <algorithm>
#include <cmath>

#include "libadarare/learn/quantile.h"

namespace adarare::control {
namespace {

constexpr size_t kRatesKept = 1024;
constexpr size_t kRatesNeeded = 32;
constexpr double kFirstEdgesScale = 50;
constexpr double kFirstRarityScale = 5;
constexpr double kFirstCmpScale = 10;
constexpr double kIdlePenalty = 0.015;
// Slowness that comes with progress is mostly the price of reaching deeper code.
constexpr double kSlownessWithProgress = 0.1;

double updated_scale(std::vector<double>& rates, double rate, double first_scale, bool in_warmup) {
  if (rate > 0) {
    if (rates.size() >= kRatesKept) rates.erase(rates.begin());
    rates.push_back(rate);
  }
  return in_warmup || rates.size() < kRatesNeeded ? first_scale : learn::quantile(rates, 0.9);
}

// The reference rises quickly and falls slowly, so that a slow arm cannot make itself the norm.
double updated_reference(double reference, double throughput, bool in_warmup) {
  if (reference == 0) return throughput;
  const double rate = in_warmup || throughput > reference ? 0.1 : 0.001;
  return reference + rate * (throughput - reference);
}

}  // namespace

Reward score_window(const Telemetry& window, int arm, const RewardWeights& weights, bool in_warmup,
                    RewardBaseline& baseline) {
  Reward reward;
  baseline.thrpt_ref = updated_reference(baseline.thrpt_ref, window.throughput(), in_warmup);
  reward.thrpt_ref = baseline.thrpt_ref;
  if (reward.thrpt_ref > 0) {
    reward.thrpt_pen = std::max(0.0, 1 - window.throughput() / reward.thrpt_ref);
  }

  RateHistory& rates = baseline.rates.at(arm);
  reward.scale_edges = updated_scale(rates.edges, window.bits_rate(), kFirstEdgesScale, in_warmup);
  reward.scale_rarity =
      updated_scale(rates.rarity, window.rarity_rate(), kFirstRarityScale, in_warmup);
  reward.scale_cmp = updated_scale(rates.cmp, window.cmp_rate(), kFirstCmpScale, in_warmup);
  reward.edges_term = std::tanh(window.bits_rate() / reward.scale_edges);
  reward.rarity_term = std::tanh(window.rarity_rate() / reward.scale_rarity);
  reward.cmplog_term = std::tanh(window.cmp_rate() / reward.scale_cmp);

  const double gain = weights.edges * reward.edges_term + weights.rarity * reward.rarity_term +
                      weights.cmp * reward.cmplog_term;
  const double slowness = weights.throughput * reward.thrpt_pen;
  const double loss =
      window.progress() ? kSlownessWithProgress * slowness : slowness + kIdlePenalty * weights.idle;
  reward.value = std::clamp(gain - loss, 0.0, 1.0);
  return reward;
}

}  // namespace adarare::control
