// The record of one run of the target, and the seam between the engine and whatever runs it.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "libadarare/exec/trace.h"

namespace adarare::exec {

class Tracer;

using Bytes = std::span<const uint8_t>;
using SeedId = uint32_t;  // a row of the seed table
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// The stage that an execution's time and finds are put down to. kAfl stands for all that the engine
// did not ask for: AFL++'s own stages, other mutators, and imports.
enum Maker : uint8_t {
  kAfl,
  kHavoc,
  kSolver,
  kCalibration,
  // These run only as the edges dry up.
  kPursuit,
  kRestart,
  kChecksums,
  kResizing,
};
inline constexpr auto kMakerNames = std::to_array<std::string_view>(
    {"afl", "havoc", "solver", "calibration", "pursuit", "restart", "checksums", "resizing"});

struct Origin {
  enum Kind : uint8_t {
    kFresh,     // the first run of what the maker made
    kHandover,  // afl-fuzz's run of what has just run in a batch
    kRepeat,    // the same bytes again: to confirm a hang, calibrate a find or try a sanitizer
    kDryRun,    // an entry of the queue, before fuzzing starts
    kImport,    // another fuzzer's find
  };

  Maker maker = kAfl;
  Kind kind = kFresh;
  std::optional<SeedId> seed;  // what a mutant was made of; otherwise the input itself, if known

  bool is_foreign() const { return kind == kDryRun || kind == kImport; }
  // Whether this is the first that afl-fuzz sees of a made input, so that it may queue it.
  bool is_first_offer() const { return kind == kFresh || kind == kHandover; }
  // Only mutants are credited with what they find.
  bool is_mutant() const { return !is_foreign() && maker != kCalibration; }
};

// What a stage asks to have run. The bytes are followed by writable slack, and last until that
// stage is next asked.
struct Input {
  std::span<uint8_t> bytes;
  Origin origin;
  Tracer* comparisons = nullptr;  // if it is armed for this input
  bool is_watched = false;        // The tracer is armed once, for the whole of its batch.
  // For a maker that counts coverage by itself: the buckets that it knows of each edge. A run that
  // has any other is reported with its trace.
  const Trace* known = nullptr;
};

// Takes inputs that are all to be made before any of them runs.
class Batch {
 public:
  virtual ~Batch() = default;

  // For an input of any size.
  virtual bool has_room() const = 0;
  // Copies the input, and takes over what its tracer has armed.
  virtual void add(const Input& input) = 0;
};

enum class Outcome : uint8_t { kOk, kCrashed, kTimedOut, kNotRun };

struct Execution {
  Input input;  // as it ran. Only the bytes of the engine's own inputs are kept
  Outcome outcome = Outcome::kOk;
  Time end;
  Duration time{};  // since the execution before it ended, so that all time is accounted for
  Trace trace;      // empty unless the run ended well and its map can be read
  Counts counts = Counts::kRaw;
  uint64_t edge_set = 0;  // its hash (edge_set.h), from a batch that was asked for it

  double seconds() const { return std::chrono::duration<double>(time).count(); }
};

// An executor drives the engine: it asks for inputs, reports an Execution for each run that it
// makes, and says which inputs it keeps. This is what the engine may ask in return.
class Executor {
 public:
  struct Totals {
    // Of the queue and of crashes/, as they are now.
    uint64_t queued = 0, active = 0, favored = 0, crashes = 0;
    // Of the executor's own havoc since it started, if it tells.
    uint64_t havoc_execs = 0, havoc_steps = 0, token_steps = 0;
  };

  virtual ~Executor() = default;

  // For the log's column `host`.
  virtual std::string_view name() const = 0;
  // The clock of Execution::end.
  virtual Time now() const = 0;
  virtual Totals totals() = 0;
  // The arm that now runs weighs favoured or unfuzzed seeds differently.
  virtual void reweigh_queue() {}
};

}  // namespace adarare::exec
