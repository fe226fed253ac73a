// CAROL's dispatch loop: whenever a worker is free, the scheduler names an engine, an instance of
// it gets the worker's core for a turn, and its finds are evaluated there for the reward.
//
// One thread drives every worker. The loop neither waits nor reads a clock, so it runs just the
// same on simulated engines in simulated time.
//
// After intake.h, each turn takes an instance from pools.h and becomes a running_turn.h. Its finds
// go through evaluator.h into store.h and coverage_tracker.h, and its row into turn_log.h.
#pragma once

#include <array>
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

// The other machines of a shared campaign. Neither call waits for them.
struct Peers {
  std::function<void(std::vector<store::News>)> offer;
  std::function<std::vector<store::Import>()> take_imports;
};

struct Plan {
  std::filesystem::path out;
  std::vector<std::filesystem::path> seeds;
  // Of this run and all earlier ones, whose engines are null unless this run has them too.
  std::vector<std::string> engine_names;
  std::vector<const engines::Engine*> engines;
  std::vector<int> cores;  // one for each worker
  size_t instance_limit = 0;
  bool borrows_workers = false;   // A worker then works only when it is lent, as in a project.
  scheduling::Options scheduler;  // The loop fills in the engines, the workers and the budget.
  std::function<std::unique_ptr<exec::Replayer>(size_t worker)> make_replayer;
  std::function<Evaluator::Checkers(size_t worker)> make_checkers = [](size_t) {
    return Evaluator::Checkers();
  };

  std::optional<int64_t> duration_ms;  // of this run
  std::optional<int64_t> idle_ms;      // without a new edge
  Calendar last_run;
  std::optional<Peers> peers;

  Say say = [](const std::string&) {};
  Say mention = [](const std::string&) {};  // For what is a matter of course.
  std::function<void(const TurnRecord&)> on_turn = [](const TurnRecord&) {};
};

// The next step is due at `run_ms`, or when one of the descriptors can be read.
struct Pause {
  int64_t run_ms = 0;
  std::vector<int> descriptors;
};

enum class Ending : uint8_t { kTimeUp, kIdle, kInterrupted, kNoEngines };

// As a manifest spells it.
constexpr const char* ending_name(Ending ending) {
  constexpr std::array kNames = {"time_up", "idle", "interrupted", "no_engines"};
  return kNames[static_cast<size_t>(ending)];
}

// A campaign that is driven in steps, none of which waits.
class Stepped {
 public:
  virtual ~Stepped() = default;

  // `run_ms` counts from the start of this run, and never goes back. Returns nothing once the run
  // is over.
  virtual std::optional<Pause> step(int64_t run_ms) = 0;

  // Cuts the running turns short. Go on stepping, so that their finds are evaluated.
  virtual void stop(Ending why) = 0;

  // What must be synced, in this order, for all that is stored so far to outlive a power cut.
  virtual std::vector<std::filesystem::path> take_unsynced() = 0;
  // After the last step. Throws Error for a write that failed late.
  virtual void close() = 0;

  virtual void save_clock() const = 0;
  virtual int64_t now_ms() const = 0;
  virtual Status status() const = 0;
};

// Destroying it at any moment loses no input: the next run salvages what it had not evaluated.
class Loop final : public Stepped {
 public:
  // Resumes from whatever `plan.out` holds.
  Loop(Plan plan, CoverageTracker tracker);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  // Fixes the date of the first step. Returns what a later run and an audit must know of this one.
  const store::Run& begin(int64_t unix_ms);

  // Throws Error if no seed is of use, or if the target or the folder fails.
  std::optional<Pause> step(int64_t run_ms) override;
  void stop(Ending why) override;
  std::vector<std::filesystem::path> take_unsynced() override;
  void close() override;
  void save_clock() const override { store::write_clock(plan_.out, now_ms_); }
  int64_t now_ms() const override { return now_ms_; }
  Status status() const override;

  int64_t run_ms() const { return now_ms_ - run_.start_ms; }
  std::optional<Ending> ending() const { return ending_; }

  // The worker helps with what is left of the intake, and then runs one turn of that length.
  void lend(size_t worker, int64_t turn_ms);
  bool holds(size_t worker) const { return workers_[worker].evaluator.has_value(); }

 private:
  struct Worker {
    std::optional<Evaluator> evaluator;  // While the loop holds the worker.
    std::optional<int64_t> lent_ms;
    std::optional<RunningTurn> turn;
    bool has_imported = false;  // in this turn
  };

  Calendar calendar() const { return {run_.start_ms, run_.start_unix_ms}; }
  void hire(size_t index);
  void take_in(Pause& pause);
  void list_known_edges();
  void tend(size_t index, Pause& pause);
  bool advance_turn(Worker& worker);
  std::vector<store::Import> take_imports() const;
  void offer_news();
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
  int64_t next_listing_ms_ = 0;  // of the corpus's folder
  std::optional<Ending> ending_;
};

}  // namespace adarare::dispatch
