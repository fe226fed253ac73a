// CAROL's dispatch loop: whenever a worker is free, the scheduler names an engine, an instance of
// it gets the worker's core for a turn, and its finds are evaluated there for the reward.
//
// One thread drives every worker. The loop neither waits nor reads a clock, so it runs just the
// same on simulated engines in simulated time.
//
// After intake.h, each turn takes an instance from pools.h and becomes a running_turn.h. Its finds
// go through evaluator.h into store.h and coverage_tracker.h, and its row into turn_log.h.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/ensemble/dispatch/intake.h"
#include "tools/ensemble/dispatch/running_turn.h"
#include "tools/ensemble/dispatch/status.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/table_writer.h"

namespace adarare::dispatch {

struct Plan {
  std::filesystem::path out;
  std::vector<std::filesystem::path> seeds;
  // Of this run and all earlier ones, whose engines are null unless this run has them too.
  std::vector<std::string> engine_names;
  std::vector<const engines::Engine*> engines;
  std::vector<int> cores;  // one for each worker
  size_t instance_limit = 0;
  scheduling::Options scheduler;  // The loop fills in the engines, the workers and the budget.
  std::function<std::unique_ptr<exec::Replayer>(size_t worker)> make_replayer;
  std::function<Evaluator::Checkers(size_t worker)> make_checkers = [](size_t) {
    return Evaluator::Checkers();
  };

  std::optional<int64_t> duration_ms;  // of this run
  std::optional<int64_t> idle_ms;      // without a new edge
  Calendar last_run;

  Say say = [](const std::string&) {};
  std::function<void(const TurnRecord&)> on_turn = [](const TurnRecord&) {};
};

// The next step is due at `run_ms`, or when one of the descriptors can be read.
struct Pause {
  int64_t run_ms = 0;
  std::vector<int> descriptors;
};

enum class Ending : uint8_t { kTimeUp, kIdle, kInterrupted, kNoEngines };

// Destroying it at any moment loses no input: the next run salvages what it had not evaluated.
class Loop {
 public:
  // Resumes from whatever `plan.out` holds.
  Loop(Plan plan, CoverageTracker tracker);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  // Fixes the date of the first step. Returns what a later run and an audit must know of this one.
  const store::Run& begin(int64_t unix_ms);

  // `run_ms` counts from the start of this run, and never goes back. Returns nothing once the run
  // is over. Throws Error if no seed is of use, or if the target or the folder fails.
  std::optional<Pause> step(int64_t run_ms);

  // Cuts the running turns short. Go on stepping, so that their finds are evaluated.
  void stop(Ending why);

  // What must be synced, in this order, for all that is stored so far to outlive a power cut.
  std::vector<std::filesystem::path> take_unsynced();
  // After the last step. Throws Error for a write that failed late.
  void close();

  void save_clock() const { store::write_clock(plan_.out, now_ms_); }
  int64_t now_ms() const { return now_ms_; }
  std::optional<Ending> ending() const { return ending_; }
  Status status() const;

 private:
  struct Worker {
    Evaluator evaluator;
    std::optional<RunningTurn> turn;
  };

  Calendar calendar() const { return {run_.start_ms, run_.start_unix_ms}; }
  void take_in(Pause& pause);
  void list_known_edges();
  void tend(size_t index, Pause& pause);
  void start_turn(size_t index);
  void finish_turn(RunningTurn& turn);
  void log_turn(const RunningTurn& turn);
  void wait_for(const exec::Wake& wake, Pause& pause) const;

  Plan plan_;
  CoverageTracker tracker_;
  Store store_;
  TurnLog turn_log_;
  std::optional<Intake> intake_;
  std::optional<store::TableWriter> edge_list_;  // Once the intake is over.
  store::Run run_;
  scheduling::Scheduler scheduler_;
  Pools pools_;
  std::vector<Worker> workers_;
  uint64_t last_dispatch_;
  int64_t now_ms_;
  int64_t last_gain_ms_;
  std::optional<Ending> ending_;
};

}  // namespace adarare::dispatch
