// Runs the search in batches, inside afl-fuzz's call for one input. What it returns is a find, a
// failure or a sample, which afl-fuzz runs again and judges as always. So our copy of the target
// can lose time, but cannot put a false result in the output folder.
#pragma once

#include <cstdint>
#include <optional>

#include "libadarare/afl/batch_plan.h"
#include "libadarare/afl/host.h"
#include "libadarare/exec/cross_check.h"
#include "libadarare/exec/patience.h"
#include "libadarare/stages/trimming.h"

namespace adarare::afl {

// Only the constructor allocates. Each Error means that batches must stop, and gives only the
// cause.
class BatchLoop {
 public:
  // Starts our copy of the target. The engine must have a search, and both must outlive it.
  // `started` is when afl-fuzz did.
  BatchLoop(const BatchPlan& plan, engine::Engine& engine, Host& host, exec::Time started);

  // How many calls of next() a turn of the search that is to last so long may need.
  uint32_t start_turn(double seconds);
  // Empty once the turn is over.
  exec::Input next();
  // afl-fuzz's run of that input.
  void settle(const Execution& theirs);

  uint64_t executions() const { return executions_; }

 private:
  using Run = exec::BatchExecutor::Run;

  std::span<const Run> advance();
  void report(std::span<const Run> runs);
  const Run& run_aside(Bytes bytes);
  bool is_large(const Run& find) const;
  const Run& trim(const Run& find);
  bool is_over_allowance(const Run& find);
  exec::Input hand_over(const Run& run);
  exec::Duration sample_interval() const;

  engine::Engine& engine_;
  Host& host_;
  size_t least_size_;
  size_t most_size_;
  exec::Time started_;
  std::optional<exec::Time> deadline_;
  exec::BatchExecutor executor_;
  exec::CrossCheck cross_check_;
  bool cuts_slow_runs_;
  exec::Patience patience_;
  stages::Trimmer trimmer_;

  mutate::Mutant handover_;
  const Run* handed_over_ = nullptr;  // until it is settled
  exec::Origin origin_;               // of the batch's last run
  bool owes_trimmed_find_ = false;
  bool is_turn_over_ = false;
  exec::Time reported_until_;
  exec::Duration afl_run_time_{};
  uint64_t large_bytes_ = 0;  // of the large finds that were handed over
  uint64_t executions_ = 0;
};

}  // namespace adarare::afl
