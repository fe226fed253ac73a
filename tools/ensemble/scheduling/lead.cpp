// The first engine leads, and the others get the cores that they earn against it. This is for an
// ensemble whose strongest engine is known. The other rules give each engine a turn first, and
// scale rewards by the greatest so far, which is that of the first turns. Every later reward then
// looks like nothing beside their uncertainty, so they stay near equal shares.

#include <algorithm>
#include <cmath>

#include "libadarare/learn/sampling.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

// What an engine is taken to find for each edge of the leader's, and how many edges that is worth.
constexpr double kPriorRatio = 0.2;
constexpr double kPriorEdges = 2;
// What is left of a turn's evidence after each later turn of that engine, and after each turn's
// length of time. By the second, an engine that has lost is tried again.
constexpr double kKeptByTurn = 0.5;
constexpr double kKeptByTime = 0.98;
// Shares follow this power of the ratios, so an engine that finds half as much gets an eighth.
constexpr double kSharpness = 3;

class LeadRule : public Rule {
 public:
  explicit LeadRule(const Options& options)
      : turn_ms_(options.turn_ms), records_(options.engines) {}

  bool warms_up() const override { return false; }

  Score rate(const Candidate& candidate, Random& random) const override {
    const Record record = faded(records_[candidate.engine], candidate.now_ms);
    const double ratio = candidate.engine == 0 ? 1
                                               : (record.found + kPriorRatio * kPriorEdges) /
                                                     (record.expected + kPriorEdges);
    return {ratio, 0, kSharpness * std::log(ratio) + learn::draw_gumbel(random)};
  }

  void learn(const Turn& turn, const TrackRecord& /*history*/) override {
    const auto edges = static_cast<double>(turn.outcome.new_edges);
    if (turn.engine == 0) {
      // Yields fall by orders of magnitude, so they are averaged as logarithms.
      const double latest = std::log1p(edges);
      leaders_log_ = std::lerp(latest, leaders_log_.value_or(latest), kKeptByTurn);
    } else if (leaders_log_) {
      Record& record = records_[turn.engine] = faded(records_[turn.engine], turn.end_ms);
      record.found = kKeptByTurn * record.found + edges;
      record.expected = kKeptByTurn * record.expected + std::expm1(*leaders_log_);
    }
  }

 private:
  struct Record {
    double found = 0;
    double expected = 0;  // of the leader, in the same turns
    int64_t as_of_ms = 0;
  };

  Record faded(const Record& record, int64_t now_ms) const {
    const auto age = static_cast<double>(std::max<int64_t>(now_ms - record.as_of_ms, 0));
    const double kept = std::pow(kKeptByTime, age / static_cast<double>(turn_ms_));
    return {kept * record.found, kept * record.expected, now_ms};
  }

  int64_t turn_ms_;
  std::vector<Record> records_;
  std::optional<double> leaders_log_;  // of 1 + its new edges in a turn
};

}  // namespace

std::unique_ptr<Rule> make_lead(const Options& options) {
  return std::make_unique<LeadRule>(options);
}

}  // namespace adarare::scheduling
