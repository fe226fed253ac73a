// Feedback beyond edges. The target gauges each site that is armed, and logs a gain when a run does
// better there than all before it. This sets the gauges, and keeps the input of each site's latest
// gain. Those inputs stay out of afl-fuzz's queue, and their number and size are bounded.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/corpus/input_pool.h"
#include "libadarare/stages/focus.h"
#include "libadarare/stages/solver/open_comparisons.h"

namespace adarare::stages {

enum Signal : uint8_t {
  kDistance,  // how near an open comparison has come to turning
  kData,      // which entries of constant tables have been read
  kHeadroom,  // how near an index has come to its object's end, or an amount to its limit
};
inline constexpr auto kSignalNames =
    std::to_array<std::string_view>({"distance", "data", "headroom"});
// Which of them are wanted.
using Signals = std::array<bool, kSignalNames.size()>;

// Only the constructor and inputs() allocate.
class BestInputs {
 public:
  using SlotId = uint32_t;  // A site's own has its number. Those for new entries come after.

  // A counter could otherwise gain for ever, one step at a time.
  static constexpr uint32_t kMostGainsOfASite = 512;
  static constexpr size_t kEntrySlots = 4096;
  static constexpr size_t kMostBytes = 4 << 20;
  static constexpr size_t kLargestInput = 256 << 10;

  // Where an input came from.
  struct Lineage {
    std::optional<exec::SeedId> seed;  // its nearest ancestor in the queue
    Focus focus;
  };

  struct Slot {
    std::optional<corpus::InputPool::Id> input;
    Lineage lineage;
    uint32_t gains = 0;
    uint32_t gains_when_solved = 0;
    double seconds = 0;  // spent on it since its last gain
    bool is_listed = false;
  };

  // The references must outlive it. The gauges stay off until refresh() is called.
  BestInputs(exec::Tracer& tracer, const solver::OpenComparisons& open, Signals wanted);

  // Gauges the sites that have something to gain, and lets go of comparisons that have closed.
  void refresh();
  // Has the next run gauge those sites: of one signal, or of all.
  void watch(std::optional<Signal> signal);

  // Reads the gains of a run that ended well from the tracer. `parent` is empty if it is not known.
  // Returns whether the run has less headroom somewhere than any before it.
  bool keep_gains(const exec::Input& input, exec::Bytes parent, Random& random);

  // One that has just gained, or else one that has had little time. Nothing if none has an input.
  std::optional<SlotId> pick(Signal signal, Random& random);

  Slot& operator[](SlotId slot) { return slots_[slot]; }
  // Of a slot that has an input. Valid until the next keep_gains().
  exec::Bytes bytes(SlotId slot) const { return pool_[slots_[slot].input.value_or(0)]; }
  // Every slot that has an input for this signal, and maybe some that have let theirs go.
  const std::vector<SlotId>& slots_of(Signal signal) const { return lists_[signal].all; }

  std::vector<std::string> inputs() const;

 private:
  struct Lists {
    std::vector<exec::Quota> watched;  // by site
    std::vector<SlotId> all;
    std::vector<SlotId> fresh;  // the latest gain last
  };

  Signal signal_of(exec::SiteId site) const;
  bool has_more_to_gain(exec::SiteId site) const;
  SlotId slot_for_entry(Random& random);
  void give(SlotId id, Signal signal, corpus::InputPool::Id input, const Lineage& lineage);
  void clear(Slot& slot);

  exec::Tracer& tracer_;
  const solver::OpenComparisons& open_;
  Signals wanted_;
  bool has_started_ = false;
  corpus::InputPool pool_;
  std::vector<Slot> slots_;
  std::vector<uint64_t> last_run_;  // by site: the latest that gained there
  uint64_t runs_ = 0;
  std::array<Lists, kSignalNames.size()> lists_;
};

}  // namespace adarare::stages
