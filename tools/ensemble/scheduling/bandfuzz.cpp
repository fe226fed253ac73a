// BandFuzz: Thompson sampling on a Beta posterior of each engine's reward, which starts afresh at
// fixed intervals because rewards drift.

#include <algorithm>
#include <cmath>

#include "libadarare/learn/sampling.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

constexpr int64_t kTurnsPerReset = 60;  // two hours of 120 s turns

class BandFuzzRule : public Rule {
 public:
  explicit BandFuzzRule(const Options& options)
      : interval_ms_(kTurnsPerReset * options.turn_ms), posteriors_(options.engines) {}

  Score rate(const Candidate& candidate, Random& random) const override {
    const bool stale = candidate.now_ms / interval_ms_ > interval_;
    const auto [alpha, beta] = stale ? Posterior() : posteriors_[candidate.engine];
    const double mean = alpha / (alpha + beta);
    return {mean, std::sqrt(mean * (1 - mean) / (alpha + beta + 1)),
            learn::draw_beta(random, alpha, beta)};
  }

  void learn(const Turn& turn, const TrackRecord&) override {
    if (const int64_t interval = turn.end_ms / interval_ms_; interval > interval_) {
      interval_ = interval;
      std::fill(posteriors_.begin(), posteriors_.end(), Posterior());
    }
    posteriors_[turn.engine].alpha += turn.outcome.reward;
    posteriors_[turn.engine].beta += 1 - turn.outcome.reward;
  }

 private:
  struct Posterior {
    double alpha = 1;
    double beta = 1;
  };

  int64_t interval_ms_;
  int64_t interval_ = 0;
  std::vector<Posterior> posteriors_;
};

}  // namespace

std::unique_ptr<Rule> make_bandfuzz(const Options& options) {
  return std::make_unique<BandFuzzRule>(options);
}

}  // namespace adarare::scheduling
