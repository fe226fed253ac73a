// Our own copy of the target, as a process: runtime/worker.h describes its side. This starts it,
// wakes it, waits for it, stops it when it hangs, and replaces it when it has died or grown.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "libadarare/exec/execution.h"
#include "libadarare/exec/server_process.h"
#include "libadarare/exec/target.h"
#include "runtime/batch_format.h"

namespace adarare::exec {

// How afl-fuzz runs the target, which our copy must match.
struct BatchTarget {
  Target target;               // with its timeout, its input's file and the room for its map
  uint64_t address_limit = 0;  // -m, in bytes
  SizeRange sizes;
  std::optional<int> crash_status;  // AFL_CRASH_EXITCODE
};

// Each Error means that the target is unfit for batches, and gives only the cause.
class BatchWorker {
 public:
  // How a round ended. Jobs from `first` up to `finished` have results.
  struct Round {
    uint32_t finished = 0;
    BatchStop stop = kBatchIsRunning;  // which it stays if the process died between jobs
    std::optional<Outcome> fatal;      // of the next job, if the process ended in that
  };

  // `orders` is the start of that segment, and must outlive it. Waits until the target is ready.
  BatchWorker(const BatchTarget& setup, const SharedSegment& orders);

  // The last run's, until the next round.
  Trace trace() const { return memory_.map.bytes().first(map_size_); }
  const volatile BatchResult& result(size_t job) const { return reports_.results[job]; }
  bool reruns_main() const { return orders_.is_persistent == 0; }

  // Runs jobs[first] and those after it, up to `count`, until something needs our attention. A
  // job is stopped after `limit`, which is at most the timeout.
  Round run(uint32_t first, uint32_t count, Duration limit);
  Duration timeout() const { return timeout_; }
  // The next round starts in a new process.
  void retire();
  // From now on all of main() runs each time. Returns false if it did already.
  bool include_prologue();
  // Whether a signal has come while we waited.
  bool was_interrupted() const { return was_interrupted_; }
  void forget_interruption() { was_interrupted_ = false; }

 private:
  struct Memory {
    uint64_t mapped = 0;
    uint64_t resident = 0;
  };

  Launch launch(const BatchTarget& setup, const SharedSegment& orders) const;
  void shake_hands();
  void start_process();
  bool await_round(Duration limit);
  Round read_round(uint32_t first, uint32_t count, bool timed_out) const;
  void note_false_start();
  void retire_if_grown(Time now);
  void wait(Duration longest);
  bool has_ended() const { return server_.status().has_value(); }

  BatchOrders& orders_;
  SharedSegment reports_segment_{sizeof(BatchReports)};
  volatile BatchReports& reports_;
  ServerMemory memory_;
  FileDescriptor go_;
  FileDescriptor done_;
  FileDescriptor standard_input_;
  ServerProcess server_;
  Duration timeout_;
  size_t map_size_ = 0;

  bool has_process_ = false;
  bool was_ever_ready_ = false;
  bool was_interrupted_ = false;
  uint32_t false_starts_ = 0;  // in a row
  uint32_t short_lives_ = 0;   // likewise: processes that one run of main() used up
  uint64_t runs_in_process_ = 0;
  std::optional<Memory> first_memory_;
  Time next_memory_check_;
};

}  // namespace adarare::exec
