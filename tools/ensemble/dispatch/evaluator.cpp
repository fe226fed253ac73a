#include "tools/ensemble/dispatch/evaluator.h"

#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"

namespace adarare::dispatch {
namespace {

// So that a long run of duplicates keeps no other worker waiting.
constexpr int kFilesAtOnce = 64;

}  // namespace

Evaluator::Evaluator(Store& store, CoverageTracker& tracker, MakeReplayer make_replayer, Say say)
    : store_(store),
      tracker_(tracker),
      make_replayer_(std::move(make_replayer)),
      say_(std::move(say)) {}

bool Evaluator::advance(Batch& batch, int64_t now_ms) {
  for (int files = 0; files < kFilesAtOnce; ++files) {
    if (current_) {
      const std::optional<exec::Verdict> verdict = replayer_->poll(now_ms);
      if (!verdict) return false;
      conclude(*verdict, batch);
    }
    if (batch.waiting.empty()) return true;
    begin(std::move(batch.waiting.front()), batch, now_ms);
    batch.waiting.pop_front();
  }
  return false;
}

void Evaluator::keep(const Candidate& candidate, Batch& batch) {
  const std::optional<std::string> contents = read(candidate);
  const bool is_new = contents && store_.add(candidate.kind, *contents, candidate.origin);
  if (is_new && candidate.kind == Kind::kCrash) ++batch.crashes;
}

std::optional<std::string> Evaluator::read(const Candidate& candidate) const {
  try {
    return read_file(candidate.file, kLargestFile);
  } catch (const Error& failure) {
    // An engine may delete a find when it has a better one.
    std::error_code ignored;
    if (std::filesystem::exists(candidate.file, ignored)) {
      say_(fmt::format("skipped an input: {}", failure.what()));
    }
    return std::nullopt;
  }
}

void Evaluator::begin(Candidate candidate, Batch& batch, int64_t now_ms) {
  if (candidate.kind != Kind::kCorpus) return keep(candidate, batch);
  contents_ = read(candidate).value_or("");
  // afl-fuzz has no use for an empty input.
  if (contents_.empty() || is_duplicate(candidate, batch)) return;
  if (!replayer_) replayer_ = make_replayer_();
  current_ = std::move(candidate);
  replayer_->start(contents_, now_ms);
}

void Evaluator::conclude(exec::Verdict verdict, Batch& batch) {
  const Candidate candidate = *std::exchange(current_, std::nullopt);
  if (verdict == exec::Verdict::kCrashed) {
    batch.crashes += store_.add(Kind::kCrash, contents_, candidate.origin);
    return;
  }
  if (verdict == exec::Verdict::kHung) {
    store_.add(Kind::kHang, contents_, candidate.origin);
    return;
  }
  // Another worker may have stored the same input in the meantime.
  if (is_duplicate(candidate, batch)) return;
  if (!candidate.is_stored) batch.finds += store_.add(Kind::kCorpus, contents_, candidate.origin);
  if (candidate.round) {
    tracker_.add_known(replayer_->trace(), *candidate.round);
    store_.note_run_time(hash_bytes(contents_), replayer_->run_ms());
  } else {
    tracker_.add(replayer_->trace(), batch.gain);
    batch.positions.push_back(store_.corpus().size() - 1);
  }
}

bool Evaluator::is_duplicate(const Candidate& candidate, Batch& batch) const {
  if (candidate.is_stored) return false;
  const std::optional<size_t> position = store_.position_of(hash_bytes(contents_));
  if (position && !candidate.round) batch.positions.push_back(*position);
  return position.has_value();
}

}  // namespace adarare::dispatch
