// One turn on one worker, from waking the instance until its last find is evaluated.
#pragma once

#include <cstdint>
#include <utility>

#include "tools/ensemble/dispatch/calendar.h"
#include "tools/ensemble/dispatch/evaluator.h"
#include "tools/ensemble/dispatch/pools.h"
#include "tools/ensemble/dispatch/turn_log.h"

namespace adarare::dispatch {

class RunningTurn {
 public:
  // `record` holds what is known at the decision. The instance is started after this.
  RunningTurn(Member member, TurnRecord record, int64_t length_ms, const Calendar& calendar);

  // Never waits. True when the turn is over.
  bool advance(Evaluator& evaluator, int64_t now_ms);

  // To be evaluated with the finds. It earns nothing.
  void add_seed(Candidate seed) { batch_.waiting.push_back(std::move(seed)); }

  // Ends the fuzzing early. What was found is still evaluated.
  void cut_short(int64_t now_ms);

  exec::Wake wake(const Evaluator& evaluator) const;

  // False if the instance died or was stopped as it woke: there is nothing to learn from that.
  bool took_place() const { return has_run_ || batch_.finds + batch_.crashes > 0; }
  bool has_failed() const { return has_failed_; }

  Member& member() { return member_; }
  size_t engine() const { return member_.engine; }
  const TurnRecord& record() const { return record_; }
  const Batch& batch() const { return batch_; }

 private:
  enum class Phase : uint8_t { kWaking, kFuzzing, kParking, kEvaluating };

  void enter(Phase phase, int64_t now_ms);
  void watch_instance(Evaluator& evaluator, int64_t now_ms);
  void collect(Evaluator& evaluator, int64_t now_ms);
  Candidate candidate(const std::filesystem::path& file, Kind kind, int64_t now_ms) const;

  Member member_;
  TurnRecord record_;
  int64_t length_ms_;
  Calendar calendar_;
  engines::Usage usage_before_;
  Batch batch_;
  Phase phase_ = Phase::kWaking;
  int64_t phase_start_ms_;
  int64_t next_look_ms_;
  int64_t collected_ms_;
  bool has_run_ = false;
  bool has_failed_ = false;
};

}  // namespace adarare::dispatch
