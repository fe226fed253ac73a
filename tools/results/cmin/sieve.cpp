#include "tools/results/cmin/sieve.h"

#include <algorithm>

#include "libadarare/support/error.h"
#include "tools/harness/seeds.h"

namespace adarare::cmin {
namespace {

using exec::Verdict;

// An input that is slower than this gets its whole time when it runs again.
exec::Target with_short_timeout(exec::Target target) {
  constexpr int64_t kFirstTryMs = 250;
  target.limits.timeout_ms = std::min(target.limits.timeout_ms, kFirstTryMs);
  return target;
}

// Null if the target is unfit for them.
std::unique_ptr<exec::BatchExecutor> start_batches(exec::Target target,
                                                   const std::filesystem::path& folder) try {
  if (!file_contains(target.program, ADARARE_BATCH_MARK)) return nullptr;
  if (!target.reads_standard_input()) target.input_file = target.input_path(folder / "input");
  return std::make_unique<exec::BatchExecutor>(exec::BatchTarget{std::move(target)}, 0);
} catch (const Error&) {
  return nullptr;
}

}  // namespace

Sieve::Sieve(Work& work, const std::filesystem::path& folder)
    : work_(work), fresh_(work.target, folder / "fresh", std::nullopt) {
  for (const auto& [name, target] : work.sanitized) {
    checkers_.push_back(
        std::make_unique<sanitize::Checker>(name, target, folder / name, faults_, std::nullopt));
  }
  if (!work.target.runtime.is_persistent) return;
  const exec::Target hasty = with_short_timeout(work.target);
  loop_.emplace(hasty, folder / "loop", std::nullopt, exec::ForkServer::Purpose::kReports);
  batches_ = start_batches(hasty, folder / "loop");
}

void Sieve::sift(size_t first, size_t end) {
  while (first < end && !work_.is_cancelled) {
    if (batches_) {
      first = sift_batch(first, end);
    } else if (std::optional<Loaded> input = load(first++)) {
      sift_one(*input);
    }
  }
}

std::optional<Sieve::Loaded> Sieve::load(size_t rank) {
  const Input& input = work_.inputs[rank];
  try {
    std::string contents = harness::read_start(input.path, input.size);
    if (!contents.empty()) return Loaded{rank, std::move(contents)};
  } catch (const Error&) {
    std::error_code unknown;
    if (std::filesystem::exists(input.path, unknown) || unknown) throw;
  }
  ++work_.vanished;
  return std::nullopt;
}

// Returns the rank to go on from. If the batches give up, the loop takes over the rest.
size_t Sieve::sift_batch(size_t first, size_t end) {
  std::vector<Loaded> batch;
  for (; first < end && batches_->has_room(); ++first) {
    std::optional<Loaded> input = load(first);
    if (!input) continue;
    std::string& contents = batch.emplace_back(std::move(*input)).contents;
    batches_->add({{reinterpret_cast<uint8_t*>(contents.data()), contents.size()}});
  }
  for (size_t next = 0; next < batch.size() && !work_.is_cancelled;) {
    std::span<const exec::BatchExecutor::Run> runs;
    try {
      runs = batches_->advance();
    } catch (const Error&) {
      batches_.reset();
      return batch[next].rank;
    }
    for (const exec::BatchExecutor::Run& run : runs) {
      const Loaded& input = batch[next++];
      if (run.outcome == exec::Outcome::kOk && run.is_new) {
        confirm(input, batches_->novelty(), run.trace);
      } else if (run.outcome != exec::Outcome::kOk || work_.inputs[input.rank].is_suspect) {
        judge(input);
      }
    }
  }
  return first;
}

void Sieve::sift_one(const Loaded& input) {
  if (!loop_ || work_.inputs[input.rank].is_suspect ||
      loop_->run(input.contents, work_.is_cancelled) != Verdict::kExited) {
    judge(input);
    return;
  }
  const exec::Trace trace = loop_->trace();
  if (!loop_novelty_ || seen_in_loop_.size() != trace.size()) {
    seen_in_loop_.assign(trace.size(), 0);
    loop_novelty_.emplace(seen_in_loop_);
  }
  if (loop_novelty_->is_new(exec::Outcome::kOk, trace)) confirm(input, *loop_novelty_, trace);
}

// What a failing input hit stays new, so that another input is found for it.
void Sieve::confirm(const Loaded& input, exec::Novelty& novelty, exec::Trace seemed) {
  if (judge(input)) novelty.settle(exec::Outcome::kOk, seemed, {.trace = fresh_.trace()});
}

// Returns whether nothing has failed.
bool Sieve::judge(const Loaded& input) {
  const std::optional<Verdict> verdict = fresh_.run(input.contents, work_.is_cancelled);
  if (!verdict) return false;
  fresh_.retire_process();
  Candidate candidate = {
      .rank = input.rank, .verdict = *verdict, .is_suspect = work_.inputs[input.rank].is_suspect};
  if (verdict != Verdict::kExited) {
    work_.candidates.add(candidate, input.contents, {});
    return false;
  }
  const std::vector<Feature> features = features_of(fresh_.trace(), work_.edges_only);
  if (!candidate.is_suspect && !seen_.lacks_any(features)) return true;
  for (const auto& checker : checkers_) {
    if (checker->run(input.contents, work_.is_cancelled) != Verdict::kCrashed) continue;
    candidate.verdict = Verdict::kCrashed;
    candidate.build = checker->build();
    break;
  }
  work_.candidates.add(candidate, input.contents, features);
  if (candidate.verdict == Verdict::kExited) seen_.add(features);
  return candidate.verdict == Verdict::kExited;
}

}  // namespace adarare::cmin
