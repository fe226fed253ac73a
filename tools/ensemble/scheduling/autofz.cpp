// autofz: a preparation phase tries every engine in short slices, then a focus phase gives the
// cores to those that found the most.

#include <algorithm>
#include <limits>
#include <numeric>

#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

// With 120 s turns, a slice is 30 s, and each phase 300 s.
constexpr int64_t kSlicesPerTurn = 4;
constexpr int64_t kSlicesPerPhase = 10;
constexpr double kThresholdStep = 100;

class AutofzRule : public Rule {
 public:
  explicit AutofzRule(const Options& options)
      : turn_ms_(options.turn_ms),
        slice_ms_(std::max<int64_t>(1, options.turn_ms / kSlicesPerTurn)),
        slices_per_sweep_(std::max(options.engines, options.workers)),
        trials_(options.engines),
        grants_(options.engines) {}

  // The draw is a Sainte-Lague quotient, which deals whole turns in proportion to the shares.
  Score rate(const Candidate& candidate, Random&) const override {
    const Grant grant = candidate.now_ms < focus_end_ms_
                            ? grants_[candidate.engine]
                            : Grant{1.0 / trials_.size(), trials_[candidate.engine].slices};
    return {grant.share, 0, grant.share / (2 * (grant.turns + candidate.running) + 1)};
  }

  std::optional<int64_t> turn_length(int64_t now_ms) const override {
    return std::clamp(focus_end_ms_ - now_ms, slice_ms_, turn_ms_);
  }

  void learn(const Turn& turn, const TrackRecord&) override {
    if (turn.start_ms < focus_end_ms_) {
      grants_[turn.engine].turns += static_cast<double>(turn.end_ms - turn.start_ms) / turn_ms_;
      return;
    }
    ++trials_[turn.engine].slices;
    trials_[turn.engine].edges += turn.outcome.new_edges;
    if (++slices_ % slices_per_sweep_ == 0) end_sweep(turn.end_ms);
  }

 private:
  struct Trial {
    double slices = 0;
    uint64_t edges = 0;
  };
  struct Grant {
    double share = 0;
    double turns = 0;  // the time that it has had
  };

  void end_sweep(int64_t now_ms) {
    const int64_t sweeps = slices_ / slices_per_sweep_;
    // Scaled to one slice a sweep, since spare workers give some engines more than others. An
    // engine without a slice has been retired, and is not the worst.
    std::vector<double> coverage(trials_.size());
    double worst = std::numeric_limits<double>::max();
    for (size_t engine = 0; engine < trials_.size(); ++engine) {
      const auto [slices, edges] = trials_[engine];
      if (slices == 0) continue;
      coverage[engine] = static_cast<double>(edges) * sweeps / slices;
      worst = std::min(worst, coverage[engine]);
    }
    const double best = *std::max_element(coverage.begin(), coverage.end());

    if (best - worst > threshold_) {
      threshold_ += kThresholdStep;
      for (double& edges : coverage) edges = edges == best ? 1 : 0;
    } else if (sweeps == kSlicesPerPhase) {
      threshold_ /= 2;
      if (best == 0) std::fill(coverage.begin(), coverage.end(), 1);
    } else {
      return;
    }
    const int64_t unused = kSlicesPerPhase - sweeps;
    start_focus(coverage, now_ms + (kSlicesPerPhase + unused) * slice_ms_);
  }

  void start_focus(const std::vector<double>& weights, int64_t end_ms) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (size_t engine = 0; engine < grants_.size(); ++engine) {
      grants_[engine] = {.share = weights[engine] / total};
      trials_[engine] = {};
    }
    slices_ = 0;
    focus_end_ms_ = end_ms;
  }

  int64_t turn_ms_;
  int64_t slice_ms_;
  size_t slices_per_sweep_;  // enough for every engine and every worker to have one
  size_t slices_ = 0;
  int64_t focus_end_ms_ = 0;  // and the start of the next preparation
  double threshold_ = kThresholdStep;
  std::vector<Trial> trials_;
  std::vector<Grant> grants_;
};

}  // namespace

std::unique_ptr<Rule> make_autofz(const Options& options) {
  return std::make_unique<AutofzRule>(options);
}

}  // namespace adarare::scheduling
