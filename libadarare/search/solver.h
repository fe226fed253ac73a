// Turns the comparisons that a seed reaches and that have only ever gone one way.
//
// It first writes what each wants over any copy of its operand in the input. For the rest it
// changes ever smaller ranges to find the bytes that sway them, and then solves for those bytes, or
// steps towards a solution by the distance between the operands.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "libadarare/search/leads.h"

namespace adarare::search {

// Nothing allocates after construction. The tracer and the goals must outlive it.
class Solver {
 public:
  Solver(Tracer& tracer, Goals& goals, uint64_t random_seed);

  void start(std::span<const uint8_t> seed, size_t max_size);
  bool done() const { return done_; }

  // Unless done, the input to run next. The tracer is armed for it.
  std::span<uint8_t> next();
  // Reads that run from the tracer.
  void observe();

 private:
  void plan();
  void take_experiment();
  bool is_worth_making(const Experiment& experiment);
  bool is_wanted(TargetId id);

  void make(const Scramble& scramble);
  void make(const Pull& pull);
  void make(const Substitute& change);
  void make(const Climb& climb);
  void make(const Sweep& sweep);
  void make(const LookAhead& look);

  void learn(const Scramble& scramble);
  void learn(const Pull& pull);
  void learn(const Substitute& change);
  void learn(const Climb& climb);
  void learn(const Sweep& sweep);
  void learn(const LookAhead& look);

  void split(const Scramble& scramble, bool is_lead);
  void build_on_success(TargetId id);
  mutate::Mutant& basis_of(const Experiment& experiment) {
    return experiment.basis != 0 ? kept_ : seed_;
  }
  uint32_t keep_trial();

  Tracer& tracer_;
  Goals& goals_;
  Random random_;
  Targets targets_;
  Agenda agenda_;
  Leads leads_;

  size_t max_size_ = 0;
  mutate::Mutant seed_;
  mutate::Mutant kept_;
  mutate::Mutant trial_;
  uint32_t kept_number_ = 0;  // the `basis` that kept_ stands for

  std::optional<Experiment> current_;  // nothing for the seed's own run
  bool carried_ = false;               // of the current Pull
  uint32_t scrambles_left_ = 0;
  uint32_t experiments_left_ = 0;
  uint32_t looks_left_ = 0;  // in the current run of successes
  bool done_ = true;
};

}  // namespace adarare::search
