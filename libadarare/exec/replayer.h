// Runs inputs one at a time, and tells what each covered. Only run() waits for the target.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "libadarare/exec/trace.h"

namespace adarare::exec {

// To pass the memory limit counts as a hang.
enum class Verdict : uint8_t { kExited, kCrashed, kHung };

// When to call again: at `time_ms`, or as soon as `descriptor` can be read.
struct Wake {
  int64_t time_ms = 0;
  int descriptor = -1;
};

class Replayer {
 public:
  virtual ~Replayer() = default;

  // `input` must stay in place until poll() gives its verdict.
  virtual void start(std::string_view input, int64_t now_ms) = 0;

  // Throws Error if the target cannot be run at all.
  virtual std::optional<Verdict> poll(int64_t now_ms) = 0;

  virtual Wake wake() const = 0;

  // The raw counts of the last input, as far as it got.
  virtual Trace trace() const = 0;

  // How long that input ran, without the start of the target.
  virtual int64_t run_ms() const { return 0; }

  // Starts the input and waits for its verdict, for a caller with nothing else to do.
  Verdict run(std::string_view input);
  // Likewise, but gives up within a second of `is_cancelled`, and is then of no more use.
  std::optional<Verdict> run(std::string_view input, const std::atomic<bool>& is_cancelled);
};

// For a target that AFL++ did not instrument: passes every input, and sees no coverage.
class BlindReplayer : public Replayer {
 public:
  void start(std::string_view, int64_t) override {}
  std::optional<Verdict> poll(int64_t) override { return Verdict::kExited; }
  Wake wake() const override { return {}; }
  Trace trace() const override { return {}; }
};

}  // namespace adarare::exec
