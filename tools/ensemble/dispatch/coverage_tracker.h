// The campaign's coverage on the plain build, and what each turn has earned by adding to it.
//
// A round is a count of finished turns, and the seeds are round 0. Turns are evaluated side by
// side, and an edge belongs to the first that shows it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "libadarare/binary/program_map.h"
#include "libadarare/exec/trace.h"
#include "tools/ensemble/scheduling/turn.h"
#include "tools/ensemble/store/news.h"

namespace adarare::dispatch {

enum class RewardRule : uint8_t { kCoverageInterval, kFrontierBranch, kRarityDensity };

inline constexpr std::array<std::string_view, 3> kRewardNames = {
    "coverage_interval", "frontier_branch", "rarity_density"};

// What one turn's inputs have shown so far.
struct Gain {
  std::vector<exec::EdgeId> new_edges;
  std::vector<bool> reached;  // by edge
  double rarity_density = 0;
};

struct Earnings {
  double raw_reward = 0;
  scheduling::Outcome outcome;  // All but the reward, the paths and the crashes.
};

class CoverageTracker {
 public:
  // Without a map, no edge has neighbours, a depth or memory calls.
  CoverageTracker(std::optional<binary::ProgramMap> map, RewardRule rule);

  // An input that earns nothing: a seed, or one from an earlier run. They may come in any order.
  // Returns the edges that it is the first to cover.
  std::vector<exec::EdgeId> add_known(exec::Trace trace, uint64_t round);

  void add(exec::Trace trace, Gain& gain);

  // Whether the trace has an edge, or a class of hit count on one, that no input has shown.
  bool is_novel(exec::Trace trace) const;
  // Those that the input of the last add() or add_known() had.
  const std::vector<store::Feature>& last_features() const { return last_features_; }

  // Once for each Gain, when its turn finishes as number `round`.
  Earnings settle(const Gain& gain, uint64_t round);

  // Each settled edge, and the round in which it was first covered.
  std::vector<std::pair<exec::EdgeId, uint64_t>> first_rounds() const;

  uint64_t edges() const { return edges_; }
  // Leaves out those of turns that are still being evaluated.
  uint64_t settled_edges() const { return edges_ - unsettled_edges_; }

 private:
  static constexpr uint64_t kUnsettled = UINT64_MAX;

  struct TrackedEdge {
    uint64_t round = kUnsettled;  // of its first coverage
    uint64_t hits = 0;            // inputs that cover it
    uint8_t buckets = 0;          // the classes of counts that it has shown
  };

  template <typename Visit>
  void count_hits(exec::Trace trace, Visit visit);
  const binary::Edge* describe(exec::EdgeId edge) const;
  TrackedEdge record_of(exec::EdgeId edge) const;
  std::optional<uint64_t> earliest_predecessor(exec::EdgeId edge) const;
  double reward_for(exec::EdgeId edge, uint64_t round) const;
  scheduling::Outcome measure(const Gain& gain) const;

  std::optional<binary::ProgramMap> map_;
  RewardRule rule_;
  std::vector<TrackedEdge> records_;
  std::vector<store::Feature> last_features_;
  uint64_t edges_ = 0;
  uint64_t unsettled_edges_ = 0;
  uint64_t total_hits_ = 0;
  uint64_t total_depth_ = 0;
};

}  // namespace adarare::dispatch
