// Gathers the telemetry of the window in progress. Time is passed in, from the executor's clock.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "libadarare/control/telemetry.h"
#include "libadarare/feedback/feedback.h"

namespace adarare::control {

// What one stage cost and earned. The costs of all stages add up to the window's.
struct StageFigures {
  double ms = 0;
  uint64_t execs = 0;
  uint64_t finds = 0;  // new entries of the queue
};

// By exec::Maker.
using Stages = std::array<StageFigures, exec::kMakerNames.size()>;

class Window {
 public:
  Window(exec::Time start, exec::Duration length) : start_(start), length_(length) {}

  void count(const exec::Execution& run) {
    ++telemetry_.execs;
    telemetry_.timeouts += run.outcome == exec::Outcome::kTimedOut ? 1 : 0;
    ++stages_[run.input.origin.maker].execs;
    times_[run.input.origin.maker] += run.time;
  }

  void count_find(const exec::Origin& origin) {
    if (!origin.is_foreign()) ++stages_[origin.maker].finds;
  }

  feedback::Signals& signals() { return signals_; }

  double length_seconds() const { return std::chrono::duration<double>(length_).count(); }
  bool is_due(exec::Time now) const { return now - start_ >= length_; }

  Stages stages() const {
    Stages stages = stages_;
    for (size_t maker = 0; maker < stages.size(); ++maker) {
      const auto micros = std::chrono::round<std::chrono::microseconds>(times_[maker]);
      stages[maker].ms = static_cast<double>(micros.count()) / 1000;
    }
    return stages;
  }

  // Ends this window and starts the next. The queue's counts are left for the caller to fill in.
  Telemetry close(exec::Time now) {
    Telemetry closed = telemetry_;
    closed.time_sec = std::chrono::duration<double>(now - start_).count();
    closed.delta_bits = signals_.new_bits;
    closed.delta_edges = signals_.new_edges;
    closed.cmp_progress = signals_.comparisons;
    if (signals_.rarity_weight > 0) {
      closed.delta_rarity =
          signals_.rarity_sum / signals_.rarity_weight * static_cast<double>(closed.execs);
    }
    *this = Window(now, length_);
    return closed;
  }

 private:
  exec::Time start_;
  exec::Duration length_;
  Telemetry telemetry_;
  feedback::Signals signals_;
  Stages stages_{};
  std::array<exec::Duration, exec::kMakerNames.size()> times_{};
};

}  // namespace adarare::control
