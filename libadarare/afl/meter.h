// Turns what a host reports of its executions and its queue into each window's telemetry.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "libadarare/control/window.h"
#include "libadarare/coverage/comparison_progress.h"
#include "libadarare/coverage/observer.h"
#include "libadarare/coverage/sampler.h"

namespace adarare::afl {

using control::Clock;

class Meter {
 public:
  // Without `measures_coverage` it only counts executions and seeds.
  Meter(coverage::SavedCoverage saved, Clock::duration window, bool measures_coverage,
        uint64_t random_seed);

  // The clock of the windows and the timeouts. It stands still while an ensemble has us parked.
  Clock::time_point now() const { return Clock::now() - parked_; }
  void leave_out(Clock::duration parked) { parked_ += parked; }

  // Opens the first window. The dry run comes before it, and belongs to none.
  void start(Clock::time_point now);
  bool started() const { return started_; }

  // Reads the file the first time that it is named.
  coverage::SeedId seed_named(const char* file);

  // The executions from now on are of this seed's mutants.
  void select(coverage::SeedId seed) { selected_ = seed; }
  coverage::SeedId selected() const { return selected_; }

  // An input was queued. Its new coverage is credited only if it was `earned` by mutation.
  void note_find(coverage::SeedId seed, exec::Trace bucketed, bool earned);

  // A run of an input that earns nothing. `content` is its hash, if the host knows it.
  void note_replay(exec::Trace trace, exec::Counts counts, std::optional<uint64_t> content);

  // Every execution after start(). `trace` is empty unless it is a mutant's, and can be read.
  // `parent` is for a mutant of another seed than the selected one. Returns whether the window is
  // due to close.
  bool note_execution(exec::Trace trace, bool timed_out, Clock::time_point now,
                      std::optional<coverage::SeedId> parent);

  void note_comparison(uint32_t site, uint64_t distance, uint32_t matched_bytes) {
    comparisons_.observe(site, distance, matched_bytes);
  }
  void finish_comparisons();

  // The queue's counts are left for the host to fill in.
  control::Telemetry close_window(Clock::time_point now);

  uint64_t executions() const { return executions_; }
  // Of the last window that closed; zero before that.
  Clock::duration mean_execution_time() const { return mean_execution_time_; }

  coverage::Observer& observer() { return observer_; }

 private:
  void sample_rarity(exec::Trace trace, uint64_t weight, Clock::time_point now,
                     coverage::SeedId parent);

  coverage::Observer observer_;
  coverage::Sampler sampler_;
  coverage::ComparisonProgress comparisons_;
  Clock::duration window_length_;
  control::Window window_;
  bool measures_coverage_;
  bool started_ = false;
  uint64_t executions_ = 0;
  coverage::SeedId selected_ = 0;
  Clock::duration parked_{};
  Clock::time_point last_sample_;
  Clock::duration mean_execution_time_{};
};

}  // namespace adarare::afl
