// LEGION: each round rewards the engines on five metrics, favouring those that tell them apart,
// and the next round's cores are drawn by softmax over upper confidence bounds.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libadarare/learn/sampling.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

constexpr int64_t kTurnsPerRound = 5;  // 600 s with 120 s turns

using Metrics = std::array<double, 5>;

Metrics metrics_of(const Outcome& outcome) {
  return {static_cast<double>(outcome.new_edges), static_cast<double>(outcome.new_paths),
          static_cast<double>(outcome.crashes), static_cast<double>(outcome.deep_edges),
          static_cast<double>(outcome.rare_edges)};
}

class LegionRule : public Rule {
 public:
  explicit LegionRule(const Options& options)
      : turn_ms_(options.turn_ms),
        round_ms_(kTurnsPerRound * options.turn_ms),
        accounts_(options.engines) {}

  Score rate(const Candidate& candidate, Random& random) const override {
    const double reward = total_reward(accounts_[candidate.engine]);
    const size_t finished = candidate.history.turns();
    const double mean = finished == 0 ? 0 : reward / (reward + finished);
    const size_t pulls = std::max<size_t>(1, finished + candidate.running);
    const double width = std::sqrt(2 * std::log(candidate.decision) / pulls);
    return {mean, width, mean + width + learn::draw_gumbel(random)};
  }

  // To the end of this round, or of the next if little is left of this one.
  std::optional<int64_t> turn_length(int64_t now_ms) const override {
    const int64_t left_ms = round_ms_ - now_ms % round_ms_;
    return left_ms < turn_ms_ ? left_ms + round_ms_ : left_ms;
  }

  void learn(const Turn& turn, const TrackRecord&) override {
    const int64_t round = std::midpoint(turn.start_ms, turn.end_ms) / round_ms_;
    if (round > round_) {
      for (Account& account : accounts_) account = {.settled = total_reward(account)};
      round_ = round;
    }
    Account& account = accounts_[turn.engine];
    const Metrics metrics = metrics_of(turn.outcome);
    for (size_t i = 0; i < metrics.size(); ++i) account.open[i] += metrics[i];
    account.ran = true;
    reweigh();
  }

 private:
  // The latest round stays open, since its turns are reported one by one.
  struct Account {
    double settled = 0;
    Metrics open{};
    bool ran = false;
  };

  double total_reward(const Account& account) const {
    return std::inner_product(weights_.begin(), weights_.end(), account.open.begin(),
                              account.settled);
  }

  void reweigh() {
    for (size_t i = 0; i < weights_.size(); ++i) {
      learn::Moments across_engines;
      for (const Account& account : accounts_) {
        if (account.ran) across_engines.add(account.open[i]);
      }
      weights_[i] = across_engines.deviation();
    }
    const double spread = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (double& weight : weights_) weight = spread > 0 ? weight / spread : 1.0 / weights_.size();
  }

  int64_t turn_ms_;
  int64_t round_ms_;
  int64_t round_ = 0;
  Metrics weights_{};
  std::vector<Account> accounts_;
};

}  // namespace

std::unique_ptr<Rule> make_legion(const Options& options) {
  return std::make_unique<LegionRule>(options);
}

}  // namespace adarare::scheduling
