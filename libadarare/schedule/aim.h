// Which seeds and comparisons bear on a few chosen lines, such as those of a patch.
//
// A block pulls if a seed has run it, and it has one of the lines, lies just beyond them, or is the
// last that has run on a way to such a block that has not. The aim draws a block by its pull, and
// then a seed that runs it. It learns from afl-fuzz's dry run, so on a large corpus it need not
// wait for calibration, and has nothing to save.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "libadarare/binary/line_table.h"
#include "libadarare/corpus/seeds.h"
#include "libadarare/support/random.h"

namespace adarare::schedule {

using binary::BlockId;
using exec::SeedId;

// Only the constructor and add() allocate.
class Aim {
 public:
  struct Lines {
    binary::LineTable table;
    std::vector<binary::LineTable::Spot> spots;  // sorted
  };

  struct Pick {
    SeedId seed = 0;
    BlockId block = 0;
  };

  Aim(Lines lines, const corpus::Seeds& seeds, uint64_t random_seed);

  // Takes note of a seed's own run. Of any later ones, only the time counts.
  void add(SeedId seed, exec::Trace trace, double seconds);
  // Weighs the blocks again, as often as a hundredth of the time allows.
  void refresh_if_due(exec::Time now);

  // Nothing if no block pulls, or afl-fuzz has disabled the seeds that were drawn.
  std::optional<Pick> pick();
  std::optional<SeedId> pick_seed(BlockId block);
  void charge(const Pick& pick, double seconds);

  bool runs_lines(SeedId seed) const { return seed < by_seed_.size() && by_seed_[seed].runs_lines; }

  // As of the last refresh: the blocks that pull, and by site, the comparisons in them.
  std::span<const BlockId> pulling() const { return pulling_; }
  float pull(BlockId block) const { return states_[block].pull; }
  const std::vector<bool>& wanted_sites() const { return wanted_sites_; }
  const binary::LineTable& table() const { return table_; }

 private:
  struct State {
    bool has_lines = false;
    bool is_relevant = false;  // it could ever pull
    float nearness = 0;        // 1 with one of the lines, and less with each branch beyond
    float pull = 0;
    double seconds = 0;
    uint32_t seeds = 0;            // how many run it
    std::vector<SeedId> sample;    // drawn evenly from them
    std::vector<SeedId> smallest;  // of them, by rising size
  };

  struct SeedState {
    bool is_known = false;
    bool runs_lines = false;
    double run_seconds = 0;  // of its fastest run
    double seconds = 0;      // spent on it
  };

  void mark_beyond();
  void mark_relevant();
  void keep(SeedId seed, State& state);
  void set_goals();
  void spread_pull();

  binary::LineTable table_;
  std::vector<binary::LineTable::Spot> spots_;
  const corpus::Seeds& seeds_;
  Random random_;
  std::vector<State> states_;  // by block
  std::vector<SeedState> by_seed_;
  std::vector<BlockId> near_;  // with a nearness
  std::vector<BlockId> pulling_;
  std::vector<double> running_weights_;  // of the first so many in pulling_
  std::vector<bool> wanted_sites_;
  std::vector<BlockId> work_;
  std::vector<bool> is_in_work_;  // by block; all false between calls
  bool has_grown_ = false;
  exec::Time next_refresh_;
};

}  // namespace adarare::schedule
