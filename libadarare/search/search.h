// A stage that chooses its own seeds and its own ways to change them, from what the compiler left
// in the target. docs/search.md describes it. It knows nothing of AFL++, and is given the time.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libadarare/search/frontier.h"
#include "libadarare/search/solver.h"
#include "libadarare/search/tuner.h"

namespace adarare::search {

using Time = std::chrono::steady_clock::time_point;

struct Mechanisms {
  bool frontier = true;
  bool text = true;
  bool focus = true;
  bool tuner = true;
  std::optional<Prospects> prospects;
  std::optional<binary::ComparisonTable> comparisons;  // nothing switches the solver off
};

// What the fuzzer offers for one input.
struct Offer {
  SeedId seed = 0;  // whose turn it is
  Bytes donor;
  size_t max_size = 0;
  mutate::HavocKnobs knobs{};
};

// How an input was made.
struct Origin {
  std::string_view method;
  std::string_view seed_file;
};

// Call next(), run its input, and call executed(). Only taking note of a new seed allocates.
class Search {
 public:
  // `havoc` and `history` must outlive it. Throws Error if the solver can get no shared memory.
  Search(Mechanisms mechanisms, mutate::Havoc& havoc, const coverage::EdgeHistory& history,
         uint64_t random_seed);

  // Ids count from 0. A find is either of the input that next() gave last, or else perhaps a mutant
  // of `parent`.
  void add_own_find(std::string file) { add(std::move(file), {last_maker_, last_seed_}); }
  void add_seed(std::string file, std::optional<SeedId> parent) {
    add(std::move(file), {{}, parent});
  }
  size_t seed_count() const { return corpus_.size(); }

  // Not empty, valid until the next call, and followed by writable slack.
  std::span<uint8_t> next(const Offer& offer, Time now);

  // `trace` is empty if the run failed. Returns the seed that the input came from, or nothing, and
  // does nothing, if no input of next() is waiting for its result.
  std::optional<SeedId> executed(exec::Trace trace, Time now);

  // Of the input that next() gave last.
  Origin origin() const;

  // Null without the solver.
  Tracer* tracer() { return comparisons_ ? &comparisons_->tracer : nullptr; }

 private:
  enum Activity : uint8_t { kHavoc, kSolving, kSurveying };

  // What made an input.
  struct Maker {
    Activity activity = kSurveying;
    Tuner::Choice recipe;
  };

  struct Birth {
    Maker maker;
    std::optional<SeedId> parent;
  };

  // A few inputs in a row, made in one way.
  struct Burst {
    Maker maker;
    SeedId seed = 0;
    std::optional<EdgeId> edge;
    uint32_t inputs_left = 0;
    double seconds_left = 0;
  };

  struct Comparisons {
    Comparisons(binary::ComparisonTable table, uint64_t random_seed)
        : tracer(std::move(table)), goals(tracer.sites()), solver(tracer, goals, random_seed) {}

    Tracer tracer;
    Goals goals;
    Solver solver;
  };

  void add(std::string file, const Birth& birth);
  std::span<uint8_t> start_survey(size_t max_size);
  void finish_survey(exec::Trace trace, double seconds);
  void reward(const Maker& maker, Novelty novelty);

  void start_burst(const Offer& offer, Time now);
  void start_solving(const Offer& offer);
  void start_havoc(const Offer& offer);
  void refresh_frontier_if_due(Time now);
  std::span<uint8_t> mutate(const Offer& offer);
  void observe(exec::Trace trace, double seconds);
  void account(double seconds);
  double usual_seconds() const;

  bool follows_frontier_;
  bool knows_text_;
  bool focuses_;
  mutate::Havoc& havoc_;
  const coverage::EdgeHistory& history_;
  Random random_;

  Corpus corpus_;
  Frontier frontier_;
  Tuner tuner_;
  std::unique_ptr<Comparisons> comparisons_;
  learn::YieldBandit<2> activities_;

  std::vector<Birth> births_;  // by seed
  SeedId surveyed_ = 0;        // how many
  bool is_second_survey_ = false;
  SeedId solved_seed_ = 0;
  uint32_t bursts_without_solving_ = 0;
  mutate::Mutant input_;  // unless another part makes it
  mutate::Mutant parent_;

  Burst burst_;
  Maker last_maker_;
  SeedId last_seed_ = 0;
  std::optional<Time> run_started_;
  Time next_refresh_;
  uint64_t havoc_inputs_ = 0;
  double havoc_seconds_ = 0;
};

}  // namespace adarare::search
