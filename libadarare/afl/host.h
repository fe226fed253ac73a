// afl-fuzz as the engine's executor: what a stock one and a patched one have in common.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

#include "libadarare/engine/engine.h"

namespace adarare::afl {

using exec::Bytes;
using exec::Execution;
using exec::SeedId;

class Host : public exec::Executor {
 public:
  Host(std::filesystem::path folder, engine::Engine& engine);

  // It stands still while an ensemble has us parked.
  exec::Time now() const final;
  void leave_out(exec::Duration parked) { parked_ += parked; }
  // Time of ours that is no part of the next run.
  void skip(exec::Duration time) { last_end_ += counts_executions_ ? exec::Duration() : time; }

  // Whether the arms act through the host's own havoc stage, so that ours is not needed.
  virtual bool havoc_is_steered() const = 0;

  // Tells the engine which seeds the dry run has disabled.
  virtual void dry_run_ended();
  bool had_dry_run() const { return had_dry_run_; }
  bool failed_in_dry_run(SeedId seed) const { return failed_seeds_.contains(seed); }
  virtual void before_run(Bytes bytes, const exec::Input& input) = 0;
  // The last execution is over, and the next has not been announced.
  virtual void between_runs() {}
  // The run whose input has just joined the queue.
  virtual Execution last_find() = 0;

  // The part of the queue knob that the host could not apply when it picked the selected seed.
  virtual double unapplied_pick_factor() = 0;

  // Whether the host's screen and files count the executions of batches.
  virtual bool counts_batches() const { return false; }
  // Is told of afl-fuzz's run of each input that a batch hands over.
  std::function<void(const Execution&)> on_handover;
  // Is told of every run, if it is set before batches start.
  std::function<void(const Execution&)> on_run;

  exec::Time wall_now() const { return exec::Clock::now() - parked_; }
  // Times the run, and hands it to the engine. Returns whether that closed a window.
  bool report(Execution& run, exec::Time wall_time);

 protected:
  bool counts_executions() const { return counts_executions_; }

  // A foreign input is looked up in the seed table. Returns its hash.
  std::optional<uint64_t> identify(Bytes bytes, exec::Origin& origin);

  const std::filesystem::path folder_;
  engine::Engine& engine_;

 private:
  struct DryRun {
    uint32_t runs = 0;
    bool has_failed = false;
    std::optional<uint64_t> path;  // a hash of the first map that could be read
  };

  void note_dry_run(SeedId seed, const Execution& run);

  bool counts_executions_;
  exec::Duration parked_{};
  exec::Time last_end_;
  bool had_dry_run_ = false;
  std::vector<DryRun> dry_runs_;      // by seed
  std::optional<SeedId> unrepeated_;  // The last to run, unless it has run again.
  std::unordered_set<SeedId> failed_seeds_;
};

}  // namespace adarare::afl
