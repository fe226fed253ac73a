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

// A campaign's rates fall by orders of magnitude. Against the last few only, a window is judged by
// what the other arms could do at the same point.
constexpr size_t kSharedRatesKept = 8;
// Most new bits are new counts of known loops, which are at best a step towards new code.
constexpr double kWorthOfAHitCount = 0.1;

void keep(std::vector<double>& rates, double rate, size_t most) {
  if (!(rate > 0)) return;
  if (rates.size() >= most) rates.erase(rates.begin());
  rates.push_back(rate);
}

double updated_scale(std::vector<double>& rates, double rate, double first_scale, bool in_warmup) {
  keep(rates, rate, kRatesKept);
  return in_warmup || rates.size() < kRatesNeeded ? first_scale : learn::quantile(rates, 0.9);
}

double updated_shared_scale(std::vector<double>& rates, double rate, double first_scale) {
  keep(rates, rate, kSharedRatesKept);
  return rates.empty() ? first_scale : learn::quantile(rates, 0.75);
}

double weighted_bits_rate(const Telemetry& window) {
  const uint64_t edges = std::min(window.delta_edges, window.delta_bits);
  return (static_cast<double>(edges) +
          kWorthOfAHitCount * static_cast<double>(window.delta_bits - edges)) /
         window.time_sec;
}

// The reference rises quickly and falls slowly, so that a slow arm cannot make itself the norm.
double updated_reference(double reference, double throughput, bool in_warmup) {
  if (reference == 0) return throughput;
  const double rate = in_warmup || throughput > reference ? 0.1 : 0.001;
  return reference + rate * (throughput - reference);
}

}  // namespace

Reward score_window(const Telemetry& window, int arm, const Parameters& parameters, bool in_warmup,
                    RewardBaseline& baseline) {
  Reward reward;
  baseline.thrpt_ref = updated_reference(baseline.thrpt_ref, window.throughput(), in_warmup);
  reward.thrpt_ref = baseline.thrpt_ref;
  if (reward.thrpt_ref > 0) {
    reward.thrpt_pen = std::max(0.0, 1 - window.throughput() / reward.thrpt_ref);
  }

  const bool is_shared = parameters.shared_reward;
  RateHistory& rates = is_shared ? baseline.shared_rates : baseline.rates.at(arm);
  const auto scale = [&](std::vector<double>& history, double rate, double first_scale) {
    return is_shared ? updated_shared_scale(history, rate, first_scale)
                     : updated_scale(history, rate, first_scale, in_warmup);
  };
  const double edges_rate = is_shared ? weighted_bits_rate(window) : window.bits_rate();
  reward.scale_edges = scale(rates.edges, edges_rate, kFirstEdgesScale);
  reward.scale_rarity = scale(rates.rarity, window.rarity_rate(), kFirstRarityScale);
  reward.scale_cmp = scale(rates.cmp, window.cmp_rate(), kFirstCmpScale);
  reward.edges_term = std::tanh(edges_rate / reward.scale_edges);
  reward.rarity_term = std::tanh(window.rarity_rate() / reward.scale_rarity);
  reward.cmplog_term = std::tanh(window.cmp_rate() / reward.scale_cmp);

  const RewardWeights& weights = parameters.arms.at(arm).weights;
  const double gain = weights.edges * reward.edges_term + weights.rarity * reward.rarity_term +
                      weights.cmp * reward.cmplog_term;
  const double slowness = weights.throughput * reward.thrpt_pen;
  const double loss =
      window.progress() ? kSlownessWithProgress * slowness : slowness + kIdlePenalty * weights.idle;
  reward.value = std::clamp(gain - loss, 0.0, 1.0);
  return reward;
}

}  // namespace adarare::control
