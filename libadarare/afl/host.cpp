#include "libadarare/afl/host.h"

#include <unordered_map>
#include <utility>

#include "libadarare/support/hash.h"

namespace adarare::afl {
namespace {

// What the clock that counts executions takes a run to last: about that of a persistent target,
// and afl-fuzz's shortest timeout.
constexpr std::chrono::microseconds kCountedRun{100};
constexpr std::chrono::microseconds kCountedTimeout{20'000};

uint64_t hash_of_path(const Execution& run) {
  uint64_t hash = 0;
  exec::for_each_hit(run.trace, [&](exec::EdgeId edge, uint8_t count) {
    const uint8_t bucket = run.counts == exec::Counts::kRaw ? exec::bucket_bit(count) : count;
    hash = Random(hash ^ (uint64_t{edge} << 8 | bucket)).next();
  });
  return hash;
}

}  // namespace

Host::Host(std::filesystem::path folder, engine::Engine& engine)
    : folder_(std::move(folder)),
      engine_(engine),
      counts_executions_(engine.settings().text("AFL_ADARARE_CLOCK") == "executions") {}

exec::Time Host::now() const { return counts_executions_ ? last_end_ : wall_now(); }

std::optional<uint64_t> Host::identify(Bytes bytes, exec::Origin& origin) {
  if (!origin.is_foreign()) return std::nullopt;
  const uint64_t content = hash_bytes(exec::as_text(bytes));
  origin.seed = engine_.seeds().find_content(content);
  return content;
}

bool Host::report(Execution& run, exec::Time wall_time) {
  const bool timed_out = run.outcome == exec::Outcome::kTimedOut;
  run.end =
      counts_executions_ ? last_end_ + (timed_out ? kCountedTimeout : kCountedRun) : wall_time;
  run.time = run.end - std::exchange(last_end_, run.end);
  if (!engine_.has_started()) {
    // An import may come first, even when there is no dry run.
    had_dry_run_ = had_dry_run_ || run.input.origin.kind == exec::Origin::kDryRun;
    dry_runs_.resize(engine_.seeds().size());
    if (const auto seed = run.input.origin.seed) {
      note_dry_run(*seed, run);
    } else if (unrepeated_ && run.input.origin.kind == exec::Origin::kDryRun) {
      // Another mutator has rewritten that seed in its first run, and afl-fuzz repeats the result.
      note_dry_run(*unrepeated_, run);
    }
  }
  if (run.input.origin.kind == exec::Origin::kHandover) on_handover(run);
  if (on_run) on_run(run);
  return engine_.executed(run);
}

void Host::note_dry_run(SeedId seed, const Execution& run) {
  DryRun& record = dry_runs_[seed];
  ++record.runs;
  record.has_failed = record.has_failed || run.outcome != exec::Outcome::kOk;
  if (!record.path && !run.trace.empty()) record.path = hash_of_path(run);
  unrepeated_ = record.runs <= engine_.seeds()[seed].files ? std::optional(seed) : std::nullopt;
}

// afl-fuzz calibrates each file by running it several times, but stops at the first crash or
// timeout and disables the file. Of files that take the same path, it keeps only the shortest.
// Without a dry run, the checkpoint's word stands. A seed that is judged wrongly here is enabled
// when afl-fuzz picks it, unless it was seen to fail.
void Host::dry_run_ended() {
  last_end_ = now();
  corpus::Seeds& seeds = engine_.seeds();
  dry_runs_.resize(had_dry_run_ ? seeds.size() : 0);
  std::unordered_map<uint64_t, SeedId> shortest;
  for (SeedId seed = 0; seed < dry_runs_.size(); ++seed) {
    const DryRun& record = dry_runs_[seed];
    seeds[seed].disabled = record.has_failed || record.runs <= seeds[seed].files;
    if (seeds[seed].disabled && record.runs > 0) failed_seeds_.insert(seed);
    if (seeds[seed].disabled || !record.path) continue;
    SeedId& kept = shortest.try_emplace(*record.path, seed).first->second;
    if (kept == seed) continue;
    seeds[seeds[seed].size < seeds[kept].size ? std::exchange(kept, seed) : seed].disabled = true;
  }
  // afl-fuzz does not start without a sound seed, and would ask for ever if we refused them all.
  if (failed_seeds_.size() == seeds.size()) failed_seeds_.clear();
  dry_runs_ = {};
}

}  // namespace adarare::afl
