// CAROL's Method I (Algorithm 1): the trend of an engine's rewards says whether it is rising or
// rotting, and each phase has its own optimistic estimate of the next reward.

#include <algorithm>
#include <cmath>
#include <limits>

#include "libadarare/learn/sampling.h"
#include "libadarare/learn/trend.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

constexpr double kRisingZ = 3.5;
constexpr double kUniformVariance = 1.0 / 12;
constexpr std::array<size_t, 7> kHorizons = {2, 4, 8, 16, 32, 64, kRewardWindow};

class PhaseRule : public Rule {
 public:
  explicit PhaseRule(size_t engines) : outlooks_(engines) {}

  Score rate(const Candidate& candidate, Random& random) const override {
    const Outlook& outlook = outlooks_[candidate.engine];
    const double optimism = std::sqrt(std::log(candidate.decision));
    double index = std::numeric_limits<double>::lowest();
    for (const Forecast& forecast : outlook.forecasts) {
      index = std::max(index, forecast.reward + optimism * forecast.doubt);
    }
    return {index, outlook.width, index + learn::draw_normal(random) * outlook.width};
  }

  void learn(const Turn& turn, const TrackRecord& history) override {
    const auto rewards = history.rewards();
    const learn::Moments window(rewards);
    Outlook& outlook = outlooks_[turn.engine];
    outlook.width =
        std::sqrt(window.variance() / rewards.size() + kUniformVariance / history.turns());
    outlook.forecasts.clear();
    if (rewards.size() < kRewardWindow || history.trend_z() > kRisingZ) {
      const double slope = learn::theil_sen_slope(rewards);
      outlook.forecasts.push_back(
          {window.mean() + slope, std::sqrt(learn::slope_variance(rewards, slope))});
      return;
    }
    for (const size_t horizon : kHorizons) {
      outlook.forecasts.push_back({recent_mean(rewards, horizon), 1 / std::sqrt(horizon)});
    }
  }

 private:
  struct Forecast {
    double reward = 0;
    double doubt = 0;
  };
  // One forecast while an engine rises, and one for each horizon once it rots.
  struct Outlook {
    std::vector<Forecast> forecasts = std::vector<Forecast>(1);
    double width = std::sqrt(kUniformVariance);
  };

  std::vector<Outlook> outlooks_;
};

}  // namespace

std::unique_ptr<Rule> make_phase(const Options& options) {
  return std::make_unique<PhaseRule>(options.engines);
}

}  // namespace adarare::scheduling
