#include "libadarare/afl/stock_host.h"

#include <utility>

#include "libadarare/afl/programs/output_folder.h"

namespace adarare::afl {

void StockHost::dry_run_ended() {
  Host::dry_run_ended();
  const FuzzerStats stats(folder_);
  if (const auto timeout = stats.count("exec_timeout")) {
    timeout_ = std::chrono::milliseconds(*timeout);
  }
  if (const auto entries = stats.count("total_edges")) map().fit_to(*entries);
}

void StockHost::before_run(Bytes bytes, const exec::Input& input) {
  const exec::Time wall_time = wall_now();
  exec::Input identified = input;
  const std::optional<uint64_t> content = identify(bytes, identified.origin);
  const bool closed_window = started_ && finish_run(wall_time, content && content == content_);
  run_ = {.input = identified};
  // Waiting for the disk is no timeout of the target.
  started_ = closed_window ? wall_now() : wall_time;
  content_ = content;
}

void StockHost::between_runs() {
  if (started_) finish_run(wall_now(), false);
}

// A foreign input that runs twice in a row is being calibrated. So it is in the queue, and its last
// run ended well and has been bucketed, unless that was the warm-up run that -c adds.
bool StockHost::finish_run(exec::Time wall_time, bool is_being_calibrated) {
  if (is_being_calibrated && map().trace().empty()) map().fit_to_resident_pages();
  const exec::Trace trace = map_ ? map_->trace() : exec::Trace();
  const bool has_failed = is_simplified(trace);
  // The time includes afl-fuzz's own, and so is no proof that could repeat under a fixed seed. The
  // timeout is known only after the dry run.
  const bool is_late = wall_time - *std::exchange(started_, std::nullopt) >= timeout_ &&
                       engine_.has_started() && (has_failed || !counts_executions());
  if (is_late || has_failed) {
    run_.outcome = is_late ? exec::Outcome::kTimedOut : exec::Outcome::kCrashed;
  } else if (run_.input.origin.is_first_offer()) {
    run_.trace = trace;
  } else if (is_being_calibrated && looks_bucketed(trace)) {
    run_.trace = trace;
    run_.counts = exec::Counts::kBucketed;
  }
  return report(run_, wall_time);
}

Execution StockHost::last_find() {
  between_runs();
  const exec::Trace trace = map().trace();
  return {.input = run_.input,
          .trace = is_simplified(trace) ? exec::Trace() : trace,
          .counts = exec::Counts::kBucketed};
}

exec::Executor::Totals StockHost::totals() {
  const size_t queued = engine_.seeds().files();
  return {.queued = queued,
          .active = queued,
          .favored = engine_.cover().size(),
          .crashes = count_saved_crashes(folder_)};
}

double StockHost::unapplied_pick_factor() {
  const SeedId seed = engine_.selected();
  return engine_.knobs().pick_factor(engine_.cover().contains(seed), engine_.seeds()[seed].fuzzed);
}

SharedMap& StockHost::map() { return map_ ? *map_ : map_.emplace(); }

}  // namespace adarare::afl
