#include "libadarare/afl/patched_host.h"

#include "libadarare/support/hash.h"

namespace adarare::afl {
namespace {

constexpr uint32_t kRunFailed = ADARARE_RUN_TIMED_OUT | ADARARE_RUN_CRASHED;

exec::Trace trace_of(const adarare_run& run) {
  return run.map == nullptr ? exec::Trace() : exec::Trace(run.map, run.map_size);
}

}  // namespace

double pick_factor(const control::Knobs& knobs, uint32_t seed_flags) {
  return knobs.pick_factor((seed_flags & ADARARE_SEED_FAVORED) != 0,
                           (seed_flags & ADARARE_SEED_FUZZED) != 0);
}

void PatchedHost::before_run(Bytes input, bool fed) {
  runs_fed_input_ = fed;
  seed_content_ = meter_.started() ? std::nullopt : std::optional(hash_bytes(as_text(input)));
}

void PatchedHost::after_run(const adarare_run& run) {
  if (run.map != nullptr) last_run_ = run;
  const bool is_replay = runs_fed_input_ || (run.flags & ADARARE_RUN_REPLAY) != 0;
  if (is_replay && (run.flags & kRunFailed) == 0) {
    meter_.note_replay(trace_of(run), exec::Counts::kRaw, seed_content_);
  }
  if (!meter_.started()) return;
  sink_.executed(is_replay ? exec::Trace() : trace_of(run),
                 (run.flags & ADARARE_RUN_TIMED_OUT) != 0, meter_.now());
}

void PatchedHost::queued(coverage::SeedId seed) {
  // AFL_KEEP_TIMEOUTS queues an input whose map has been simplified.
  if ((last_run_.flags & ADARARE_RUN_TIMED_OUT) != 0) return;
  meter_.note_find(seed, trace_of(last_run_),
                   !runs_fed_input_ && (last_run_.flags & ADARARE_RUN_REPLAY) == 0);
}

adarare_totals PatchedHost::totals() {
  adarare_totals totals{};
  afl_.read_totals(afl_.context, &totals);
  return totals;
}

double PatchedHost::unapplied_pick_factor(const control::Knobs& knobs) {
  return (selected_flags_ & ADARARE_SEED_IN_ORDER) != 0 ? pick_factor(knobs, selected_flags_) : 1;
}

}  // namespace adarare::afl
