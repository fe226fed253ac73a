// What differs between a stock afl-fuzz and a patched one.
#pragma once

#include <string_view>

#include "afl-patches/adarare_hooks.h"
#include "libadarare/afl/meter.h"
#include "libadarare/afl/steering.h"
#include "libadarare/control/arms.h"

namespace adarare::afl {

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Where a host reports the end of each execution that follows the dry run.
class ExecutionSink {
 public:
  // `trace` is empty unless it is a mutant's, and can be read.
  virtual void executed(exec::Trace trace, bool timed_out, Clock::time_point now) = 0;

 protected:
  ~ExecutionSink() = default;
};

class Host {
 public:
  virtual ~Host() = default;

  virtual std::string_view name() const = 0;

  // Whether the arms act through the host's own havoc stage, so that ours is not needed.
  virtual bool havoc_is_steered() const = 0;

  virtual void dry_run_ended() {}
  // `fed` says that an ensemble handed in the input, which then earns nothing.
  virtual void before_run(Bytes input, bool fed) = 0;
  // The last execution is over, and the next has not been announced.
  virtual void between_runs() {}
  // The input of the last run has joined the queue.
  virtual void queued(coverage::SeedId seed) = 0;
  virtual void pick_factors_changed() {}

  virtual adarare_totals totals() = 0;

  // The part of the queue knob that has to act through the selected seed's energy, because the
  // host could not apply it when picking.
  virtual double unapplied_pick_factor(const control::Knobs& knobs) = 0;
};

}  // namespace adarare::afl
