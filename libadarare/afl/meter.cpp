#include "libadarare/afl/meter.h"

#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::afl {
namespace {

// A seed that cannot be read is still fuzzed. It only cannot be recognised after a resume.
std::string contents_or_nothing(const char* file) {
  constexpr size_t kLargestSeed = 64 << 20;
  try {
    return read_file(file, kLargestSeed);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Meter::Meter(coverage::SavedCoverage saved, Clock::duration window, bool measures_coverage,
             uint64_t random_seed)
    : observer_(std::move(saved)),
      sampler_(random_seed),
      window_length_(window),
      window_({}, window),
      measures_coverage_(measures_coverage) {}

void Meter::start(Clock::time_point now) {
  window_ = control::Window(now, window_length_);
  last_sample_ = now;
  observer_.seeds().refresh_percentile();
  started_ = true;
}

coverage::SeedId Meter::seed_named(const char* file) {
  if (const auto known = observer_.seeds().find_name(file)) return *known;
  return observer_.add_seed(file, contents_or_nothing(file));
}

void Meter::note_find(coverage::SeedId seed, exec::Trace bucketed, bool earned) {
  if (!measures_coverage_ || bucketed.empty()) return;
  const uint64_t new_entries = observer_.edges().merge(bucketed, exec::Counts::kBucketed);
  if (earned) window_.count_new_bits(new_entries);
  observer_.profile_seed(seed, bucketed);
}

void Meter::note_replay(exec::Trace trace, exec::Counts counts, std::optional<uint64_t> content) {
  if (!measures_coverage_ || trace.empty()) return;
  observer_.edges().merge(trace, counts);
  if (!content) return;
  if (const auto seed = observer_.seeds().find_content(*content)) {
    observer_.profile_seed(*seed, trace);
  }
}

bool Meter::note_execution(exec::Trace trace, bool timed_out, Clock::time_point now,
                           std::optional<coverage::SeedId> parent) {
  ++executions_;
  window_.count_execution(timed_out);
  const uint64_t weight = sampler_.count_execution();
  if (weight > 0 && measures_coverage_ && !trace.empty()) {
    sample_rarity(trace, weight, now, parent.value_or(selected_));
  }
  return window_.is_due(now);
}

void Meter::finish_comparisons() {
  const double gain = comparisons_.finish_run();
  if (measures_coverage_) window_.count_cmp_gain(gain);
}

control::Telemetry Meter::close_window(Clock::time_point now) {
  observer_.seeds().refresh_percentile();
  const control::Telemetry closed = window_.close(now);
  mean_execution_time_ = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(1 / closed.throughput()));
  return closed;
}

void Meter::sample_rarity(exec::Trace trace, uint64_t weight, Clock::time_point now,
                          coverage::SeedId parent) {
  const double rarity = observer_.edges().measure_rarity(trace, weight);
  window_.count_rarity(rarity, weight);
  observer_.seeds()[parent].add_rarity(rarity);
  sampler_.scanned(this->now() - now, now - std::exchange(last_sample_, now));
}

}  // namespace adarare::afl
