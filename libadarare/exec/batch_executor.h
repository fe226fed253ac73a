// Runs many inputs for each round trip, in our own copy of the target. docs/batches.md describes
// it.
//
// A batch is filled with add(), and then advanced until it is done. It pauses after each run that
// is news (novelty.h) or that fails, with that run's map still in place. batch_worker.h tends the
// process, and cross_check.h sees that it behaves like afl-fuzz's.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "libadarare/exec/batch_worker.h"
#include "libadarare/exec/novelty.h"
#include "libadarare/exec/tracer.h"

namespace adarare::exec {

// Only the constructor allocates. Each Error means that the target is unfit for batches, and gives
// only the cause.
class BatchExecutor final : public Batch {
 public:
  // The last job is kept for run_alone().
  static constexpr size_t kMostInputs = kBatchCapacity - 1;

  struct Run {
    Input input;  // its bytes last until the next batch is filled
    Outcome outcome = Outcome::kOk;
    Duration time{};
    LogMark log_start, log_end;  // of its comparisons
    uint64_t edge_set = 0;       // as in Execution
    // Only the last run before a pause has these. The map of a failed run is as far as it got.
    Trace trace;
    bool is_new = false;
  };

  // `sites` is the number of comparison sites that an input may have armed.
  BatchExecutor(const BatchTarget& setup, size_t sites);

  // Whether every input has run. The next add() then starts another batch.
  bool is_done() const { return next_ == count_; }
  bool has_room() const override;
  // Zeros bring it up to the least size.
  void add(const Input& input) override;

  // Unless done. Returns the runs up to the next pause, of which there is at least one. A run that
  // takes longer than `limit` is cut short, and counts as a hang that is no news. But if it has hit
  // a new edge by then, it runs again for the whole timeout.
  std::span<const Run> advance(Duration limit = Duration::max());
  // Unless done.
  const Origin& next_origin() const { return runs_[next_].input.origin; }
  // Runs one more input, and leaves the batch as it is.
  const Run& run_alone(Bytes bytes);

  void ask_for_edge_sets() { orders().wants_edge_sets = 1; }

  Novelty& novelty() { return novelty_; }
  BatchWorker& worker() { return worker_; }

 private:
  // Where each part of the orders starts.
  struct Layout {
    Layout(size_t sites, size_t map_room);

    size_t inputs, lone_input, arms, seen, end;
  };

  std::span<const Run> run_jobs(uint32_t first, uint32_t count, Duration limit);
  void finish_fatal_run(uint32_t job, Outcome outcome, LogMark log_start);
  std::span<uint32_t> arms() const;
  BatchOrders& orders() const { return *reinterpret_cast<BatchOrders*>(orders_.bytes().data()); }

  size_t sites_;
  size_t least_size_;
  Layout layout_;
  SharedSegment orders_;
  BatchWorker worker_;
  Novelty novelty_;

  std::array<Run, kBatchCapacity> runs_;
  uint32_t count_ = 0;
  uint32_t next_ = 0;
  bool is_next_promising_ = false;  // It was cut short after a new edge.
  size_t bytes_used_ = 0;
  size_t arms_used_ = 0;
};

}  // namespace adarare::exec
