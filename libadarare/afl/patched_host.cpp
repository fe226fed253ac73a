#include "libadarare/afl/patched_host.h"

#include <utility>

#include "libadarare/afl/programs/output_folder.h"

namespace adarare::afl {

void PatchedHost::before_run(Bytes bytes, const exec::Input& input) {
  announced_ = input;
  identify(bytes, announced_.origin);
}

void PatchedHost::after_run(const adarare_run& report) {
  Execution run = {.input = std::exchange(announced_, {})};
  exec::Origin& origin = run.input.origin;
  if ((report.flags & ADARARE_RUN_REPLAY) != 0 && origin.maker == exec::kAfl &&
      !origin.is_foreign()) {
    origin.kind = exec::Origin::kImport;  // or as good as one: it earns nothing
  }
  // Under -C it is the crashes that afl-fuzz keeps and mutates.
  if ((report.flags & ADARARE_RUN_TIMED_OUT) != 0) {
    run.outcome = exec::Outcome::kTimedOut;
  } else if ((report.flags & ADARARE_RUN_CRASHED) != 0 && !invocation_.explores_crashes) {
    run.outcome = exec::Outcome::kCrashed;
  }
  if (report.map != nullptr) {
    if (run.outcome == exec::Outcome::kOk) run.trace = {report.map, report.map_size};
    last_run_ = run;
  }
  Host::report(run, wall_now());
}

// AFL_KEEP_TIMEOUTS queues an input that has no trace.
Execution PatchedHost::last_find() {
  return {.input = last_run_.input, .trace = last_run_.trace, .counts = exec::Counts::kBucketed};
}

exec::Executor::Totals PatchedHost::totals() {
  adarare_totals totals{};
  afl_.read_totals(afl_.context, &totals);
  return {totals.queued,      totals.active,      totals.favored,    count_saved_crashes(folder_),
          totals.havoc_execs, totals.havoc_steps, totals.token_steps};
}

double PatchedHost::pick_factor(uint32_t seed_flags) const {
  return engine_.knobs().pick_factor((seed_flags & ADARARE_SEED_FAVORED) != 0,
                                     (seed_flags & ADARARE_SEED_FUZZED) != 0);
}

double PatchedHost::weight(const adarare_seed& seed) {
  if (const auto id = engine_.seeds().find_file(seed.file)) {
    weighed_.resize(engine_.seeds().size());
    weighed_[*id] = true;
  }
  return pick_factor(seed.flags);
}

// The host weighs its whole queue at once, but for the entries that it has disabled.
void PatchedHost::start_turn(const adarare_seed& seed) {
  selected_flags_ = seed.flags;
  for (SeedId id = 0; id < weighed_.size(); ++id) {
    if (id != engine_.selected() && engine_.seeds()[id].files > 0) {
      engine_.set_disabled(id, !weighed_[id]);
    }
  }
  weighed_.clear();
}

double PatchedHost::unapplied_pick_factor() {
  return (selected_flags_ & ADARARE_SEED_IN_ORDER) != 0 ? pick_factor(selected_flags_) : 1;
}

void PatchedHost::comparisons(std::span<const adarare_comparison> sites) {
  for (const adarare_comparison& site : sites) {
    progress_.observe(site.site, site.distance, site.matched_bytes);
  }
  engine_.count_cmplog_gain(progress_.finish_run());
}

}  // namespace adarare::afl
