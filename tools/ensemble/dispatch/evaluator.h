// Takes the files that engines wrote into the store, and their coverage into the tracker.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/exec/replayer.h"
#include "libadarare/sanitize/checker.h"
#include "tools/ensemble/dispatch/coverage_tracker.h"
#include "tools/ensemble/dispatch/pools.h"
#include "tools/ensemble/dispatch/store.h"

namespace adarare::dispatch {

struct Candidate {
  std::string file;
  Kind kind = Kind::kCorpus;  // A crash or a hang is taken on its engine's word.
  Origin origin;
  std::optional<uint64_t> round;  // Set for an input that earns nothing.
  bool is_stored = false;         // Only its coverage is missing.
  // The contents of an import, which has no file. It joins the corpus only if it is novel here.
  std::optional<std::string> imported;

  bool can_earn() const { return !round; }
};

Candidate imported_candidate(store::Import import, int64_t time_ms, uint64_t round);

// Several evaluators may work on one batch.
struct Batch {
  std::deque<Candidate> waiting;
  Gain gain;
  uint64_t finds = 0;                        // new to the corpus
  uint64_t crashes = 0;                      // new to the store
  std::vector<size_t> positions;             // in the corpus, of the candidates that could earn
  std::vector<exec::EdgeId> unearned_edges;  // first covered by the other candidates
};

// One worker's. It replays on that worker's core, while the worker has no fuzzer running. What is
// new to the corpus also runs on each sanitized build, and is kept as a crash too if one has news.
class Evaluator {
 public:
  static constexpr size_t kLargestFile = 64 << 20;

  using MakeReplayer = std::function<std::unique_ptr<exec::Replayer>()>;
  using Checkers = std::vector<std::unique_ptr<sanitize::Checker>>;

  Evaluator(Store& store, CoverageTracker& tracker, MakeReplayer make_replayer, Say say,
            Checkers checkers = {});

  // Does a little work and never waits. True once it has nothing in hand and nothing is waiting.
  bool advance(Batch& batch, int64_t now_ms);

  // After advance() returned false.
  exec::Wake wake() const;

  // For a crash or a hang, which needs no replay and so no free core.
  void keep(const Candidate& candidate, Batch& batch);

 private:
  std::optional<std::string> read(const Candidate& candidate) const;
  void begin(Candidate candidate, Batch& batch, int64_t now_ms);
  bool advance_checks(Batch& batch, int64_t now_ms);
  void conclude(exec::Verdict verdict, Batch& batch);
  bool is_needless_import() const;
  bool is_duplicate(const Candidate& candidate, Batch& batch) const;

  Store& store_;
  CoverageTracker& tracker_;
  MakeReplayer make_replayer_;
  Say say_;
  std::unique_ptr<exec::Replayer> replayer_;
  Checkers checkers_;
  std::optional<Candidate> current_;
  std::optional<exec::Verdict> verdict_;  // on the current one
  size_t checks_done_ = 0;
  bool is_checking_ = false;
  std::string contents_;
};

}  // namespace adarare::dispatch
