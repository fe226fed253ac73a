#include "libadarare/exec/cross_check.h"

#include "libadarare/support/error.h"

namespace adarare::exec {
namespace {

constexpr size_t kMostSuspects = 1024;

}  // namespace

CrossCheck::CrossCheck(BatchExecutor& executor)
    : executor_(executor), excused_(executor.worker().trace().size()) {
  suspects_.reserve(kMostSuspects);
}

// A persistent loop keeps state under afl-fuzz too, so there only gross differences count: an edge
// that our copy never takes, or a crash on one side alone.
void CrossCheck::compare(const BatchExecutor::Run& ours, const Execution& theirs) {
  if (ours.outcome == Outcome::kTimedOut || theirs.outcome == Outcome::kTimedOut) return;
  const bool has_maps = ours.outcome == Outcome::kOk && !theirs.trace.empty();
  const Trace other =
      theirs.trace.first(has_maps ? std::min(theirs.trace.size(), ours.trace.size()) : 0);
  // AFL++ sets entry 0 itself.
  bool is_blind = ours.outcome != theirs.outcome;
  for_each_hit(other, [&](EdgeId edge, uint8_t) {
    is_blind |= edge != 0 && ours.trace[edge] == 0 && !executor_.novelty().was_ever_hit(edge);
  });
  if (blind_spots_.are_too_many(is_blind)) {
    throw Error("a second copy of it does not behave like afl-fuzz's");
  }

  if (!has_maps || !executor_.worker().reruns_main()) return;
  suspects_.clear();
  const auto inspect = [&](EdgeId edge) {
    if (edge == 0 || edge >= other.size() || is_same_count(ours.trace[edge], other[edge])) return;
    if (!excused_[edge] && suspects_.size() < kMostSuspects)
      suspects_.push_back({edge, ours.trace[edge]});
  };
  for_each_hit(ours.trace, [&](EdgeId edge, uint8_t) { inspect(edge); });
  for_each_hit(other, [&](EdgeId edge, uint8_t) {
    if (ours.trace[edge] == 0) inspect(edge);
  });
  if (suspects_.empty()) judge_state(false);
}

// afl-fuzz's copy has other addresses, and a program may draw on chance or the time. So an edge
// shows leftover state only if new processes of our own agree with each other, and not with the
// used one.
uint32_t CrossCheck::ask_new_processes(Bytes bytes) {
  constexpr uint32_t kWitnesses = 3;
  uint32_t asked = 0;
  for (; asked < kWitnesses && !suspects_.empty(); ++asked) {
    executor_.worker().retire();
    const BatchExecutor::Run& run = executor_.run_alone(bytes);
    if (run.outcome != Outcome::kOk || run.trace.empty()) suspects_.clear();
    for (Suspect& suspect : suspects_) {
      const uint8_t count = run.trace[suspect.edge];
      if (asked == 0) suspect.in_new_process = count;
      if (count == suspect.in_used_process || count != suspect.in_new_process) {
        excused_[suspect.edge] = true;
      }
    }
    std::erase_if(suspects_, [&](const Suspect& suspect) { return excused_[suspect.edge]; });
  }
  const bool has_leaked = has_suspects();
  suspects_.clear();
  judge_state(has_leaked);
  return asked;
}

// Chance can fool one check, as when the clock's second changes in the middle of it.
void CrossCheck::judge_state(bool has_leaked) {
  constexpr int kMostLeaks = 2;
  if (leaks_.add(has_leaked) <= kMostLeaks) return;
  // What a prologue reads, such as the time, can go stale.
  leaks_ = {};
  if (executor_.worker().include_prologue()) return;
  throw Error("when main() runs again in one process, its map differs from a new process's");
}

}  // namespace adarare::exec
