// The search: our stages, and which of them makes the next input. docs/search.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "libadarare/binary/comparison_sites.h"
#include "libadarare/config/settings.h"
#include "libadarare/engine/time_budget.h"
#include "libadarare/exec/harness_mutator.h"
#include "libadarare/stages/calibration.h"
#include "libadarare/stages/pursuit.h"
#include "libadarare/stages/solving.h"

namespace adarare::engine {

// What the compiler left in the target. The search does without whatever is missing.
struct ProgramFacts {
  std::optional<schedule::Reachability> reachability;
  std::optional<binary::ComparisonTable> comparisons;
  std::optional<schedule::Aim::Lines> aim;
  std::shared_ptr<exec::HarnessMutator> mutator;
};

// Only taking note of a new seed, and calibrating it, allocate.
class Search {
 public:
  // It has havoc and the solver. The references must outlive it, and so must the tracer, if any.
  Search(const config::Settings& settings, ProgramFacts program, corpus::Seeds& seeds,
         const corpus::Edges& edges, mutate::Havoc& havoc, exec::Tracer* tracer,
         uint64_t random_seed);

  // Adds those that the settings ask for and the program allows, before components() is called.
  void add_plateau_stages(const config::Settings& settings, ProgramFacts program);
  // Is told of each input that comes nearer to a limit than any before it.
  std::function<void(exec::Bytes)> on_extreme;

  // Calibration comes last, since it holds only what the others have already been told.
  std::vector<corpus::Component*> components();

  // The most inputs that next() is to be asked for before afl-fuzz has its turn.
  uint32_t start_turn(const schedule::Strategy& strategy, bool is_only_stage) {
    return turn_.start(strategy, frontier_.usual_seconds(), is_only_stage);
  }
  const TurnLength& turn() const { return turn_; }

  // Whether inputs now run in batches, and so faster than afl-fuzz's own.
  void set_batched(bool is_batched) { turn_.set_batched(is_batched); }
  double usual_seconds() const { return frontier_.usual_seconds(); }
  size_t comparison_sites() const { return tracer_ != nullptr ? tracer_->sites().size() : 0; }

  // Null without lines to aim at.
  schedule::Aim* aim() { return aim_.get(); }

  // Never empty. Earlier inputs that were not reported count as dropped.
  exec::Input next(const stages::Offer& offer, exec::Time now);
  // One more for the batch that next() began, or nothing. Their runs must be reported in order.
  exec::Input next_beside(const stages::Offer& offer);

  // Of every execution, whoever made it.
  void observe(const exec::Execution& run, const schedule::Strategy& strategy,
               feedback::Signals& signals);

  // How the last input of this maker was made.
  std::string_view method(exec::Maker maker) const;

 private:
  // A few inputs in a row, made in one way.
  struct Burst {
    exec::Maker maker = exec::kHavoc;
    uint32_t inputs_left = 0;
    double seconds_left = 0;
  };

  template <typename Stage>
  Stage* add_stage(exec::Maker maker, auto&&... arguments);
  void start_burst(const stages::Offer& offer, exec::Time now);
  void finish_input(const exec::Execution& run, feedback::Signals& signals);
  void finish_calibration(exec::SeedId seed, const exec::Execution& run);

  corpus::Seeds& seeds_;
  bool follows_frontier_;
  Random random_;
  schedule::Frontier frontier_;
  std::unique_ptr<schedule::Aim> aim_;
  stages::Tuner tuner_;
  stages::Workshop shop_;
  exec::Tracer* tracer_;
  stages::Calibration calibration_;
  // By exec::Maker. Null for afl-fuzz, and for a stage that is switched off.
  std::array<std::unique_ptr<stages::Stage>, std::tuple_size_v<Weights>> stages_;
  stages::SolvingStage* solving_ = nullptr;  // Two of those.
  stages::PursuitStage* pursuit_ = nullptr;
  TurnLength turn_;
  StageShares shares_;
  Burst burst_;
  exec::Input last_made_;
  size_t unreported_ = 0;  // inputs of one maker and seed, up to that one
};

}  // namespace adarare::engine
