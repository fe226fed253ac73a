// Shares of the turns follow the new edges that each candidate has lately been finding. This is for
// many candidates with few turns each, such as a project's harnesses, where there is too little to
// fit a model to.

#include <algorithm>
#include <cmath>

#include "libadarare/learn/sampling.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

// Yields fall by orders of magnitude within a few turns. So they are averaged as logarithms, and
// the latest counts for half.
constexpr double kLatestWeight = 0.5;
// The first turn is all that is known, but it takes the easy edges.
constexpr double kFirstWeight = 0.75;
// The edges that a turn is still expected to bring after one barren turn. It falls with each more.
constexpr double kHope = 0.1;

class YieldRule : public Rule {
 public:
  explicit YieldRule(const Options& options) : log_yields_(options.engines) {}

  Score rate(const Candidate& candidate, Random& random) const override {
    const double turns = std::max<double>(candidate.history.turns(), 1);
    const double mean = std::expm1(log_yields_[candidate.engine]) + kHope / turns;
    // Workers on one target find much the same edges.
    const double share = mean / static_cast<double>(1 + candidate.running);
    return {mean, 0, std::log(share) + learn::draw_gumbel(random)};
  }

  void learn(const Turn& turn, const TrackRecord& history) override {
    double& average = log_yields_[turn.engine];
    const double weight = history.turns() == 1 ? kFirstWeight : kLatestWeight;
    average += weight * (std::log1p(turn.outcome.new_edges) - average);
  }

 private:
  std::vector<double> log_yields_;
};

}  // namespace

std::unique_ptr<Rule> make_yield(const Options& options) {
  return std::make_unique<YieldRule>(options);
}

}  // namespace adarare::scheduling
