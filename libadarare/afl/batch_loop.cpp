#include "libadarare/afl/batch_loop.h"

#include <algorithm>
#include <utility>

#include "libadarare/exec/edge_set.h"

namespace adarare::afl {

using namespace std::chrono_literals;

BatchLoop::BatchLoop(const BatchPlan& plan, engine::Engine& engine, Host& host, exec::Time started)
    : engine_(engine),
      host_(host),
      least_size_(plan.target.sizes.least),
      most_size_(plan.target.sizes.most),
      started_(started),
      executor_(plan.target, engine.search()->comparison_sites()),
      cross_check_(executor_),
      cuts_slow_runs_(engine.settings().flag("AFL_ADARARE_CUT_SLOW")),
      patience_(executor_.worker().timeout()) {
  if (plan.time_limit) deadline_ = started + *plan.time_limit;
  if (host.on_run) executor_.ask_for_edge_sets();
}

// afl-fuzz redraws its screen, heeds signals and lets an ensemble park it only between its own
// runs. Those runs are to take a hundredth of the time.
exec::Duration BatchLoop::sample_interval() const {
  if (!cross_check_.has_passed_probation()) return {};
  return std::clamp<exec::Duration>(100 * afl_run_time_, 2ms, 1s);
}

uint32_t BatchLoop::start_turn(double seconds) {
  // A call that is not needed still has afl-fuzz copy the seed, so there are not many to spare.
  constexpr double kCallsForFinds = 512;
  is_turn_over_ = false;
  const std::chrono::duration<double> interval = std::max<exec::Duration>(sample_interval(), 2ms);
  return static_cast<uint32_t>(kCallsForFinds + 2 * seconds / interval.count());
}

exec::Input BatchLoop::next() {
  if (is_turn_over_) return {};
  handed_over_ = nullptr;
  reported_until_ = host_.wall_now();
  if (cross_check_.has_suspects()) executions_ += cross_check_.ask_new_processes(handover_.bytes());
  if (std::exchange(owes_trimmed_find_, false)) return hand_over(run_aside(trimmer_.best()));

  const exec::Time sample_due = reported_until_ + sample_interval();
  while (true) {
    if (executor_.is_done()) {
      // afl-fuzz looks at -V only now and then within a stage, but always as one begins.
      const bool is_at_deadline = deadline_ && exec::Clock::now() > *deadline_;
      is_turn_over_ = is_at_deadline || !engine_.fill(executor_, most_size_);
      if (is_at_deadline) *deadline_ += 1s;
      if (is_turn_over_) return {};
    }
    const std::span<const Run> runs = advance();
    report(runs);
    const Run& last = runs.back();
    origin_ = last.input.origin;
    if (last.is_new) {
      const Run& find = trim(last);
      if (!is_over_allowance(find)) return hand_over(find);
      executor_.novelty().settle(find.outcome, find.trace, {});
      continue;
    }
    // A hang would cost the timeout again, so it is a sample only if nothing else comes.
    const bool hung = last.outcome == exec::Outcome::kTimedOut;
    const bool is_due = reported_until_ >= sample_due + (hung ? 1s : 0s);
    if ((is_due || executor_.worker().was_interrupted()) && !last.trace.empty())
      return hand_over(last);
  }
}

// Calibration is what measures a seed, so it always has the whole timeout.
std::span<const BatchLoop::Run> BatchLoop::advance() {
  const exec::Origin& origin = executor_.next_origin();
  if (!cuts_slow_runs_ || !origin.is_mutant()) return executor_.advance();
  const std::optional<double> seconds =
      origin.seed ? engine_.seeds()[*origin.seed].seconds : std::nullopt;
  const exec::Duration slow =
      exec::Patience::slow_beside(seconds.value_or(engine_.search()->usual_seconds()));
  const bool is_patient = patience_.is_left();
  const std::span<const Run> runs = executor_.advance(is_patient ? exec::Duration::max() : slow);
  for (const Run& run : runs) patience_.spend(run.time, is_patient && run.time > slow);
  return runs;
}

// The time that went on making the inputs and on the round trip is spread evenly over the runs.
void BatchLoop::report(std::span<const Run> runs) {
  const exec::Time now = host_.wall_now();
  exec::Duration overhead = now - reported_until_;
  for (const Run& run : runs) overhead -= run.time;
  overhead /= runs.size();
  for (const Run& run : runs) {
    if (run.input.comparisons != nullptr) {
      run.input.comparisons->channel().show(run.log_start, run.log_end);
    }
    Execution execution = {.input = run.input, .outcome = run.outcome, .edge_set = run.edge_set};
    if (run.outcome == exec::Outcome::kOk) execution.trace = run.trace;
    // afl-fuzz may take a crash for an old one, which a sanitizer's stack can disprove.
    if (run.outcome == exec::Outcome::kCrashed && !run.is_new && host_.on_run)
      execution.edge_set = exec::hash_edge_set(run.trace);
    host_.report(execution, reported_until_ += run.time + overhead);
  }
  executions_ += runs.size();
}

// No stage waits for such a run, but its time is the cost of the one that made the find.
const BatchLoop::Run& BatchLoop::run_aside(Bytes bytes) {
  const Run& run = executor_.run_alone(bytes);
  Execution execution = {.input = {run.input.bytes, origin_}, .outcome = run.outcome};
  execution.input.origin.kind = exec::Origin::kRepeat;
  host_.report(execution, reported_until_ = host_.wall_now());
  ++executions_;
  return run;
}

bool BatchLoop::is_large(const Run& find) const {
  return find.outcome == exec::Outcome::kOk && origin_.is_mutant() &&
         find.input.bytes.size() > stages::Trimmer::kSmallEnough;
}

// Returns the run to hand over. If a cut makes a new failure, that goes first.
const BatchLoop::Run& BatchLoop::trim(const Run& find) {
  if (!is_large(find)) return find;
  trimmer_.start(find, executor_.novelty(), least_size_);
  for (Bytes trial = trimmer_.next(); !trial.empty(); trial = trimmer_.next()) {
    const Run& run = run_aside(trial);
    owes_trimmed_find_ = run.is_new && run.outcome != exec::Outcome::kOk;
    if (owes_trimmed_find_) return run;
    trimmer_.observe(run);
  }
  return run_aside(trimmer_.best());
}

// Where trimming cannot help, a large seed would fill the disk with finds that differ in a loop's
// count. Beyond an allowance, such a find is treated as a false alarm.
bool BatchLoop::is_over_allowance(const Run& find) {
  constexpr double kBytesAtFirst = 16 << 20;
  constexpr double kBytesEachSecond = 256 << 10;
  if (!is_large(find)) return false;
  const double seconds = std::chrono::duration<double>(exec::Clock::now() - started_).count();
  bool is_wanted = static_cast<double>(large_bytes_) < kBytesAtFirst + kBytesEachSecond * seconds;
  exec::for_each_hit(find.trace, [&](exec::EdgeId edge, uint8_t) {
    is_wanted = is_wanted || !executor_.novelty().was_ever_hit(edge);
  });
  if (is_wanted) large_bytes_ += find.input.bytes.size();
  return !is_wanted;
}

exec::Input BatchLoop::hand_over(const Run& run) {
  executor_.worker().forget_interruption();
  handed_over_ = run.trace.empty() ? nullptr : &run;
  handover_.reset(run.input.bytes, most_size_);
  return {handover_.bytes(), {origin_.maker, exec::Origin::kHandover, origin_.seed}};
}

// Our copy has not run since, so its map is still that of the input.
void BatchLoop::settle(const Execution& theirs) {
  const Run* ours = std::exchange(handed_over_, nullptr);
  if (ours == nullptr) return;
  if (theirs.outcome == exec::Outcome::kOk) afl_run_time_ += (theirs.time - afl_run_time_) / 16;
  executor_.novelty().settle(ours->outcome, ours->trace, theirs);
  cross_check_.compare(*ours, theirs);
}

}  // namespace adarare::afl
