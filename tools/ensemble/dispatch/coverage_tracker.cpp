#include "tools/ensemble/dispatch/coverage_tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace adarare::dispatch {
namespace {

// The thresholds of the Legion scheduler's metrics, as multiples of the mean over covered edges.
constexpr double kDeep = 1.5;
constexpr double kRare = 0.5;

double rarity_of(uint64_t hits) { return 1 / std::log(2 + static_cast<double>(hits)); }

}  // namespace

using exec::EdgeId;

CoverageTracker::CoverageTracker(std::optional<binary::ProgramMap> map, RewardRule rule)
    : map_(std::move(map)), rule_(rule) {}

// Calls visit(edge, record) after counting each hit.
template <typename Visit>
void CoverageTracker::count_hits(exec::Trace trace, Visit visit) {
  if (records_.size() < trace.size()) records_.resize(trace.size());
  last_features_.clear();
  exec::for_each_hit(trace, [&](EdgeId edge, uint8_t count) {
    if (edge == 0) return;  // AFL++'s runtime sets it as a sign of life.
    TrackedEdge& record = records_[edge];
    ++total_hits_;
    if (++record.hits == 1) {
      ++edges_;
      if (const binary::Edge* known = describe(edge)) total_depth_ += known->depth;
    }
    const uint8_t bucket = exec::bucket_bit(count);
    if ((record.buckets & bucket) == 0) {
      last_features_.push_back(store::feature_of(edge, std::countr_zero(bucket)));
    }
    record.buckets |= bucket;
    visit(edge, record);
  });
}

bool CoverageTracker::is_novel(exec::Trace trace) const {
  bool is_novel = false;
  exec::for_each_hit(trace, [&](EdgeId edge, uint8_t count) {
    is_novel |= edge != 0 && (record_of(edge).buckets & exec::bucket_bit(count)) == 0;
  });
  return is_novel;
}

std::vector<EdgeId> CoverageTracker::add_known(exec::Trace trace, uint64_t round) {
  std::vector<EdgeId> new_edges;
  count_hits(trace, [&](EdgeId edge, TrackedEdge& record) {
    record.round = std::min(record.round, round);
    if (record.hits == 1) new_edges.push_back(edge);
  });
  return new_edges;
}

void CoverageTracker::add(exec::Trace trace, Gain& gain) {
  if (gain.reached.size() < trace.size()) gain.reached.resize(trace.size());
  double rarity = 0;
  double edges = 0;
  count_hits(trace, [&](EdgeId edge, const TrackedEdge& record) {
    if (record.hits == 1) {
      gain.new_edges.push_back(edge);
      ++unsettled_edges_;
    }
    gain.reached[edge] = true;
    if (rule_ == RewardRule::kRarityDensity) rarity += rarity_of(record.hits);
    ++edges;
  });
  // Otherwise an engine could earn by trimming an import, or by repeating another engine's find.
  if (!last_features_.empty()) gain.rarity_density += rarity / edges;
}

Earnings CoverageTracker::settle(const Gain& gain, uint64_t round) {
  Earnings earnings{.raw_reward = gain.rarity_density, .outcome = measure(gain)};
  for (const EdgeId edge : gain.new_edges) earnings.raw_reward += reward_for(edge, round);
  for (const EdgeId edge : gain.new_edges) records_[edge].round = round;
  unsettled_edges_ -= gain.new_edges.size();
  return earnings;
}

std::vector<std::pair<EdgeId, uint64_t>> CoverageTracker::first_rounds() const {
  std::vector<std::pair<EdgeId, uint64_t>> rounds;
  for (EdgeId edge = 0; edge < records_.size(); ++edge) {
    if (records_[edge].round != kUnsettled) rounds.emplace_back(edge, records_[edge].round);
  }
  return rounds;
}

const binary::Edge* CoverageTracker::describe(EdgeId edge) const {
  return map_ ? map_->find(edge) : nullptr;
}

CoverageTracker::TrackedEdge CoverageTracker::record_of(EdgeId edge) const {
  return edge < records_.size() ? records_[edge] : TrackedEdge{};
}

std::optional<uint64_t> CoverageTracker::earliest_predecessor(EdgeId edge) const {
  if (!map_) return std::nullopt;
  uint64_t earliest = kUnsettled;
  for (const EdgeId before : map_->predecessors(edge)) {
    earliest = std::min(earliest, record_of(before).round);
  }
  return earliest == kUnsettled ? std::nullopt : std::optional(earliest);
}

double CoverageTracker::reward_for(EdgeId edge, uint64_t round) const {
  if (rule_ == RewardRule::kRarityDensity) return 0;
  if (!map_) return 1;
  const std::optional<uint64_t> opened = earliest_predecessor(edge);
  if (rule_ == RewardRule::kCoverageInterval) {
    return opened && *opened < round ? static_cast<double>(round - *opened) : 1;
  }
  // The frontier is the uncovered branches out of covered code: count those that the edge takes
  // off it and those that it puts on it.
  const std::vector<EdgeId> after = map_->successors(edge);
  const auto is_uncovered = [&](EdgeId next) { return record_of(next).hits == 0; };
  return (opened ? 1 : 0) +
         static_cast<double>(std::count_if(after.begin(), after.end(), is_uncovered));
}

scheduling::Outcome CoverageTracker::measure(const Gain& gain) const {
  scheduling::Outcome outcome{.new_edges = gain.new_edges.size()};
  const auto mean_over_covered = [&](uint64_t total) {
    return static_cast<double>(total) / static_cast<double>(std::max<uint64_t>(edges_, 1));
  };
  for (const EdgeId edge : gain.new_edges) {
    outcome.rarity += rarity_of(records_[edge].hits);
    if (const binary::Edge* known = describe(edge)) {
      outcome.memory_calls += known->memory_calls;
      outcome.deep_edges += known->depth > kDeep * mean_over_covered(total_depth_);
    }
  }
  if (outcome.new_edges > 0) {
    outcome.rarity /= static_cast<double>(outcome.new_edges);
    outcome.memory_calls /= static_cast<double>(outcome.new_edges);
  }
  const double few_hits = kRare * mean_over_covered(total_hits_);
  for (size_t edge = 0; edge < gain.reached.size(); ++edge) {
    outcome.rare_edges += gain.reached[edge] && static_cast<double>(records_[edge].hits) < few_hits;
  }
  return outcome;
}

}  // namespace adarare::dispatch
