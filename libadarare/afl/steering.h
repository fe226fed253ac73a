// This folder is the only one that knows afl-fuzz. callbacks.cpp exports its custom mutator API,
// has attribution.h work out who made each run, and passes the call on to a Steering, which
// startup.h chooses. The usual one is the Session, which drives the engine through a stock or a
// patched Host. In an ensemble it may be the DarwinStage, or this base class, which steers nothing,
// and the EnsembleRole wraps whichever it is.
#pragma once

#include <cstdint>

#include "libadarare/exec/execution.h"

namespace adarare::afl {

using exec::Bytes;

class Steering {
 public:
  virtual ~Steering() = default;

  virtual void queue_new_entry(const char* /*file*/) {}
  // Returns whether the entry is to have its turn.
  virtual bool queue_get(const char* /*file*/) { return true; }
  virtual uint32_t fuzz_count(Bytes /*seed*/) { return 0; }
  // An empty result is not run.
  virtual exec::Input fuzz(Bytes /*seed*/, Bytes /*donor*/, size_t /*max_size*/) { return {}; }
  // The end of the file name of a find that fuzz() has just made. Valid until the next call.
  virtual const char* describe() { return "op:libadarare.so"; }
  // Before each execution of `bytes`, with what is known of their making. Returns whether it is to
  // take place.
  virtual bool post_process(Bytes /*bytes*/, const exec::Input& /*input*/) { return true; }

  // Since afl-fuzz started. No call of post_process() tells of them.
  virtual uint64_t executions_in_batches() const { return 0; }
  // In an ensemble, after each parking.
  virtual void was_parked(exec::Duration /*time*/) {}
};

}  // namespace adarare::afl
