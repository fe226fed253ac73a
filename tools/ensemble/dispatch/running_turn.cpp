#include "tools/ensemble/dispatch/running_turn.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace adarare::dispatch {
namespace {

constexpr int64_t kLookEveryMs = 100;
// Crashes are stored during a turn, so that the user need not wait for its end to see them.
constexpr int64_t kCollectEveryMs = 5000;
// An instance that is still busy starting gives up the core, and goes on in its next turn.
constexpr int64_t kLongestWakingMs = 120'000;

}  // namespace

RunningTurn::RunningTurn(Member member, TurnRecord record, int64_t length_ms,
                         const Calendar& calendar)
    : member_(std::move(member)),
      record_(std::move(record)),
      length_ms_(length_ms),
      calendar_(calendar),
      usage_before_(member_.instance->usage()),
      phase_start_ms_(record_.start_ms),
      next_look_ms_(record_.start_ms),
      collected_ms_(record_.start_ms) {}

bool RunningTurn::advance(Evaluator& evaluator, int64_t now_ms) {
  if (phase_ != Phase::kEvaluating && now_ms >= next_look_ms_) watch_instance(evaluator, now_ms);
  if (phase_ != Phase::kEvaluating || !evaluator.advance(batch_, now_ms)) return false;
  member_.found.insert(batch_.positions.begin(), batch_.positions.end());
  return true;
}

void RunningTurn::cut_short(int64_t now_ms) {
  if (phase_ != Phase::kWaking && phase_ != Phase::kFuzzing) return;
  member_.instance->stop();
  enter(Phase::kParking, now_ms);
}

exec::Wake RunningTurn::wake(const Evaluator& evaluator) const {
  return phase_ == Phase::kEvaluating ? evaluator.wake() : exec::Wake{next_look_ms_};
}

void RunningTurn::enter(Phase phase, int64_t now_ms) {
  phase_ = phase;
  phase_start_ms_ = now_ms;
  next_look_ms_ = now_ms;
}

void RunningTurn::watch_instance(Evaluator& evaluator, int64_t now_ms) {
  using engines::State;
  const State state = member_.instance->poll();
  if (state != State::kStarting && state != State::kRunning) {
    has_failed_ = state != State::kParked;
    collect(evaluator, now_ms);
    const engines::Usage usage = member_.instance->usage();
    record_.executions = usage.executions - usage_before_.executions;
    record_.fuzzing_ms =
        std::chrono::round<std::chrono::milliseconds>(usage.fuzzing - usage_before_.fuzzing)
            .count();
    return enter(Phase::kEvaluating, now_ms);
  }

  // The turn's length counts from here, so that a slow start does not pass for a barren engine.
  if (phase_ == Phase::kWaking && state == State::kRunning) {
    has_run_ = true;
    enter(Phase::kFuzzing, now_ms);
  }
  if (phase_ == Phase::kWaking && now_ms - phase_start_ms_ >= kLongestWakingMs) {
    has_run_ = true;
    cut_short(now_ms);
  }
  if (now_ms - collected_ms_ >= kCollectEveryMs) collect(evaluator, now_ms);
  if (phase_ == Phase::kFuzzing && now_ms - phase_start_ms_ >= length_ms_) cut_short(now_ms);

  // Waking and parking mostly take a moment, and the core is idle until they are noticed.
  next_look_ms_ =
      phase_ == Phase::kFuzzing
          ? std::min(now_ms + kLookEveryMs, phase_start_ms_ + length_ms_)
          : now_ms + std::clamp<int64_t>((now_ms - phase_start_ms_) / 4, 1, kLookEveryMs);
}

void RunningTurn::collect(Evaluator& evaluator, int64_t now_ms) {
  collected_ms_ = now_ms;
  const engines::Harvest harvest = member_.instance->collect();
  for (const auto& file : harvest.crashes) {
    evaluator.keep(candidate(file, Kind::kCrash, now_ms), batch_);
  }
  for (const auto& file : harvest.hangs) {
    evaluator.keep(candidate(file, Kind::kHang, now_ms), batch_);
  }
  for (const auto& file : harvest.finds) {
    batch_.waiting.push_back(candidate(file, Kind::kCorpus, now_ms));
  }
}

Candidate RunningTurn::candidate(const std::filesystem::path& file, Kind kind,
                                 int64_t now_ms) const {
  const int64_t time_ms = std::clamp(calendar_.time_of(file), record_.start_ms, now_ms);
  return {file, kind, {record_.engine, record_.instance, record_.dispatch, time_ms}};
}

}  // namespace adarare::dispatch
