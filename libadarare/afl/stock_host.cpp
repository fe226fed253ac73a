#include "libadarare/afl/stock_host.h"

#include <utility>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/support/hash.h"

namespace adarare::afl {
namespace {

// afl-fuzz runs an import straight from a mapping of its file, which starts on a page, while its
// mutants follow an allocator's header. 4.04c gives no other sign of an import.
bool is_mapped_file(Bytes input) {
  constexpr uintptr_t kSmallestPage = 4096;
  return reinterpret_cast<uintptr_t>(input.data()) % kSmallestPage == 0;
}

}  // namespace

void StockHost::dry_run_ended() {
  const FuzzerStats stats(folder_);
  if (const auto timeout = stats.count("exec_timeout")) {
    timeout_ = std::chrono::milliseconds(*timeout);
  }
  if (const auto entries = stats.count("total_edges")) map().fit_to(*entries);
}

void StockHost::before_run(Bytes input, bool fed) {
  const Clock::time_point now = meter_.now();
  finish_run(now);
  if (meter_.started()) run_started_ = now;
  if (meter_.started() && !fed && !is_mapped_file(input)) {
    foreign_content_.reset();
    return;
  }
  const uint64_t content = hash_bytes(as_text(input));
  if (std::exchange(foreign_content_, content) == content) learn_from_calibration(content);
}

void StockHost::queued(coverage::SeedId seed) {
  meter_.note_find(seed, readable_trace(), !foreign_content_);
}

adarare_totals StockHost::totals() {
  const size_t queued = meter_.observer().seeds().size();
  return {.queued = queued, .active = queued, .favored = meter_.observer().cover().size()};
}

double StockHost::unapplied_pick_factor(const control::Knobs& knobs) {
  coverage::Observer& observer = meter_.observer();
  const coverage::SeedId seed = meter_.selected();
  return knobs.pick_factor(observer.cover().contains(seed), observer.seeds()[seed].fuzzed);
}

SharedMap& StockHost::map() { return map_ ? *map_ : map_.emplace(); }

exec::Trace StockHost::readable_trace() {
  const exec::Trace trace = map().trace();
  return is_simplified(trace) ? exec::Trace() : trace;
}

void StockHost::finish_run(Clock::time_point now) {
  if (!run_started_) return;
  const bool timed_out = now - *std::exchange(run_started_, std::nullopt) >= timeout_;
  sink_.executed(foreign_content_ ? exec::Trace() : readable_trace(), timed_out, now);
}

// An input that runs twice in a row is being calibrated. So it is in the queue, and its last run
// ended well and has been bucketed, unless that was the warm-up run that -c adds.
void StockHost::learn_from_calibration(uint64_t content) {
  if (map().trace().empty()) map().fit_to_resident_pages();
  const exec::Trace trace = readable_trace();
  if (looks_bucketed(trace)) meter_.note_replay(trace, exec::Counts::kBucketed, content);
}

}  // namespace adarare::afl
