// One fuzzer, as the ensemble's loop sees it. No call waits for the fuzzer, so that one thread can
// drive hundreds.
//
// catalogue.h reads each engine's description.h, and plan.h binds it to the target. An instance of
// a plan is a process_instance.h: either an afl_instance.h, which our library parks, or a
// signalled_instance.h. Inputs go in through import_folder.h, and come out through collector.h.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace adarare::engines {

using Clock = std::chrono::steady_clock;

//   parked --start_turn--> starting --> running --stop--> (still running) --> parked
//
// Any state can turn into dead or wedged, and those two are final.
enum class State {
  kStarting,  // Loading its target and seeds, or waking up.
  kRunning,
  kParked,  // Uses no CPU. A new instance is parked, and has no process before its first turn.
  kDead,    // Ended by itself, or could not be started.
  kWedged,  // Stopped making progress, and was killed.
};

// Files that a fuzzer wrote. Read them before the instance's next turn, which may rewrite them.
struct Harvest {
  std::vector<std::filesystem::path> finds;  // Some engines also list copies of their imports.
  std::vector<std::filesystem::path> crashes;
  std::vector<std::filesystem::path> hangs;
};

// Totals over all of an instance's turns.
struct Usage {
  uint64_t executions = 0;    // 0 for an engine that does not tell.
  Clock::duration fuzzing{};  // Leaves out starting, restarting and being parked.
};

// Destroying an instance ends its processes, frees their shared memory and keeps its folder.
class EngineInstance {
 public:
  virtual ~EngineInstance() = default;

  // Only when parked. The instance keeps to `core`, and runs each of `imports` once before it
  // mutates again; what a short turn leaves over comes first in the next. The first turn's imports
  // are its seeds, so there must be some. The files must stay in place. A failure shows in poll().
  virtual void start_turn(int core, const std::vector<std::filesystem::path>& imports) = 0;

  // False if an import is larger than this instance can ever run. A new instance takes any.
  virtual bool can_take(const std::vector<std::filesystem::path>&) const { return true; }

  // Asks a starting or running instance to park. Its core is free once poll() says that it has.
  virtual void stop() = 0;

  // Call at least a few times a second during a turn, because it also does the instance's chores.
  virtual State poll() = 0;

  // Why it is dead or wedged, in a sentence for the user that names its log.
  virtual std::string problem() const = 0;

  // The files that no earlier call returned. Complete when parked, dead or wedged; during a turn it
  // leaves out what may still be being written. Lists folders, so call it at most once a second.
  virtual Harvest collect() = 0;

  virtual Usage usage() const = 0;
};

// A kind of fuzzer, bound to a target.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual const std::string& name() const = 0;

  // `folder` becomes the instance's own, and must be absent or empty. To restart an instance,
  // collect from it, destroy it, and create another.
  virtual std::unique_ptr<EngineInstance> create(const std::filesystem::path& folder) const = 0;
};

// All that an instance left in its folder, however it ended. Needs no engine: the folder says where
// to look.
Harvest salvage(const std::filesystem::path& folder);

}  // namespace adarare::engines
