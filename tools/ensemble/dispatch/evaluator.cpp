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

Candidate imported_candidate(store::Import import, int64_t time_ms, uint64_t round) {
  return {.kind = import.kind,
          .origin = {.instance = "node:" + import.node, .time_ms = time_ms},
          .round = round,
          .imported = std::move(import.contents)};
}

Evaluator::Evaluator(Store& store, CoverageTracker& tracker, MakeReplayer make_replayer, Say say,
                     Checkers checkers)
    : store_(store),
      tracker_(tracker),
      make_replayer_(std::move(make_replayer)),
      say_(std::move(say)),
      checkers_(std::move(checkers)) {}

bool Evaluator::advance(Batch& batch, int64_t now_ms) {
  for (int files = 0; files < kFilesAtOnce; ++files) {
    if (current_) {
      if (!verdict_) {
        verdict_ = replayer_->poll(now_ms);
        if (!verdict_) return false;
        if (is_needless_import()) {
          current_.reset();
          continue;
        }
      }
      const exec::Verdict verdict = *verdict_;
      const bool needs_checks = verdict == exec::Verdict::kExited && !current_->is_stored;
      if (needs_checks && !advance_checks(batch, now_ms)) return false;
      conclude(verdict, batch);
    }
    if (batch.waiting.empty()) return true;
    begin(std::move(batch.waiting.front()), batch, now_ms);
    batch.waiting.pop_front();
  }
  return false;
}

exec::Wake Evaluator::wake() const {
  if (!current_) return {};
  return is_checking_ ? checkers_[checks_done_]->wake() : replayer_->wake();
}

void Evaluator::keep(const Candidate& candidate, Batch& batch) {
  const std::optional<std::string> contents = read(candidate);
  const bool is_new = contents && store_.add(candidate.kind, *contents, candidate.origin);
  if (is_new && candidate.kind == Kind::kCrash && candidate.can_earn()) ++batch.crashes;
}

std::optional<std::string> Evaluator::read(const Candidate& candidate) const {
  if (candidate.imported) return candidate.imported;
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
  verdict_.reset();
  checks_done_ = 0;
  replayer_->start(contents_, now_ms);
}

// Returns whether every sanitized build has run the current input.
bool Evaluator::advance_checks(Batch& batch, int64_t now_ms) {
  while (checks_done_ < checkers_.size()) {
    sanitize::Checker& checker = *checkers_[checks_done_];
    try {
      if (!std::exchange(is_checking_, true)) checker.start(contents_, now_ms);
      if (!checker.poll(now_ms)) return false;
    } catch (const Error& cause) {
      say_(sanitize::loss_warning(checker.build(), cause.what()));
      checkers_.erase(checkers_.begin() + static_cast<std::ptrdiff_t>(checks_done_));
      is_checking_ = false;
      continue;
    }
    is_checking_ = false;
    ++checks_done_;
    const std::optional<sanitize::Fault>& fault = checker.news();
    if (!fault || !store_.add(Kind::kCrash, contents_, current_.value().origin)) continue;
    batch.crashes += current_->can_earn();
    say_(fmt::format("{} reports {}", sanitize::build_title(fault->build), fault->name));
  }
  return true;
}

void Evaluator::conclude(exec::Verdict verdict, Batch& batch) {
  const Candidate candidate = *std::exchange(current_, std::nullopt);
  if (verdict == exec::Verdict::kCrashed) {
    batch.crashes += store_.add(Kind::kCrash, contents_, candidate.origin) && candidate.can_earn();
    return;
  }
  if (verdict == exec::Verdict::kHung) {
    store_.add(Kind::kHang, contents_, candidate.origin);
    return;
  }
  // Another worker may have stored the same input in the meantime.
  if (is_duplicate(candidate, batch)) return;
  if (!candidate.is_stored) store_.add(Kind::kCorpus, contents_, candidate.origin);
  if (candidate.round) {
    for (const exec::EdgeId edge : tracker_.add_known(replayer_->trace(), *candidate.round)) {
      batch.unearned_edges.push_back(edge);
    }
    store_.note_run_time(hash_bytes(contents_), replayer_->run_ms());
  } else {
    ++batch.finds;
    tracker_.add(replayer_->trace(), batch.gain);
    batch.positions.push_back(store_.corpus().size() - 1);
  }
  if (replayer_->trace().empty() || !tracker_.last_features().empty()) {
    store_.add_news({Kind::kCorpus, hash_bytes(contents_), tracker_.last_features()});
  }
}

// Where no edge can be seen, every input is taken on trust.
bool Evaluator::is_needless_import() const {
  return current_.value().imported && verdict_ == exec::Verdict::kExited &&
         !replayer_->trace().empty() && !tracker_.is_novel(replayer_->trace());
}

bool Evaluator::is_duplicate(const Candidate& candidate, Batch& batch) const {
  if (candidate.is_stored) return false;
  const std::optional<size_t> position = store_.position_of(hash_bytes(contents_));
  if (position && candidate.can_earn()) batch.positions.push_back(*position);
  return position.has_value();
}

}  // namespace adarare::dispatch
