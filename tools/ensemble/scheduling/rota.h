// Which of a project's harnesses gets the next free core, and for how long. A Scheduler decides,
// with harnesses in the place of engines, except where that would neglect one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/ensemble/scheduling/scheduler.h"

namespace adarare::scheduling {

struct RotaOptions {
  Options scheduler;  // Its turn is the longest.
  bool has_fixed_turn = false;
  std::optional<int64_t> duration_ms;  // of this run
};

struct Loan {
  size_t harness = 0;
  // "round" for its first turn in this run, "overdue" after too long a wait, or else "scheduler".
  std::string_view reason;
  int64_t start_ms = 0;
  int64_t length_ms = 0;
  Context context;
};

class Rota {
 public:
  // No harness waits for more turns than this many times the number of harnesses.
  static constexpr uint64_t kPatience = 4;

  // `is_available` has an element for each harness of any run.
  Rota(const RotaOptions& options, const std::vector<bool>& is_available);

  // A turn of an earlier run. They come in the order of finishing, before any begin().
  void recall(size_t harness, int64_t start_ms, int64_t end_ms, const Outcome& outcome);

  // Nothing if every harness has been retired.
  std::optional<Loan> begin(int64_t now_ms);
  // Fills in the outcome's reward itself.
  void finish(const Loan& loan, int64_t end_ms, Outcome outcome);

  void retire(size_t harness);

  // The new edges of its last turn.
  uint64_t last_yield(size_t harness) const { return records_[harness].last_yield; }
  // The number of its last turn, or 0. Turns are numbered as they begin.
  uint64_t last_turn(size_t harness) const { return records_[harness].last_turn; }

 private:
  struct Record {
    uint64_t last_turn = 0;
    uint64_t last_yield = 0;
    bool has_run = false;  // in this run
  };

  Decision decide_for(size_t harness, int64_t now_ms);
  int64_t turn_ms() const;

  RotaOptions options_;
  Scheduler scheduler_;
  Random random_;
  std::vector<EngineState> states_;
  std::vector<Record> records_;
  uint64_t available_ = 0;
  uint64_t turns_ = 0;
  int64_t worked_ms_ = 0;  // in this run
};

}  // namespace adarare::scheduling
