// The solver turns comparisons that a seed reaches and that have only ever gone one way.
//
// open_comparisons.h knows which those are, over the whole campaign. For one seed, instances.h
// picks the executions of them to work on, and experiments.h has the changes to try. Input-to-state
// replacement comes first: the wanted operand is written over any copy of the other in the input.
// For the rest, colorization changes ever smaller ranges until it finds the bytes that taint an
// operand. A linear solve then sets those bytes, or a climb steps towards them by the distance
// between the operands. After a success it looks ahead, since the next comparison of a signature,
// the use of a parsed number and the next record's checksum show no new edge on the way.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "libadarare/stages/solver/experiments.h"

namespace adarare::solver {

// Nothing allocates after construction. The tracer and the open comparisons must outlive it.
class Solver {
 public:
  Solver(Tracer& tracer, OpenComparisons& open, uint64_t random_seed);

  // With `only`, which is by site and must last, it works on those sites however they have
  // resisted.
  void start(std::span<const uint8_t> seed, size_t max_size,
             const std::vector<bool>* only = nullptr);
  // Right after start(), appends random bytes. A trimmed seed ends where it stops finding edges, so
  // the next operand is often read past its end, where no change can reach it.
  void pad();
  bool done() const { return done_; }

  // Unless done, the input to run next. The tracer is armed for it.
  std::span<uint8_t> next();
  // After next(), for a batch: the input of one more experiment that depends on none of those that
  // wait, or nothing. Each input lasts until the next is made.
  std::span<uint8_t> next_beside();
  // Reads the run of the first that waits from the tracer. Returns how many outcomes it was the
  // first to show.
  uint32_t observe(bool ended_well);

 private:
  // An experiment that has been made, with what learning from it needs of its input.
  struct Trial {
    std::optional<Experiment> experiment;
    bool carried = false;
    int step = 0;
  };

  void plan();
  std::optional<Experiment> take_experiment();
  int step_of_colorization();
  bool is_worth_making(const Experiment& experiment);
  bool is_wanted(InstanceId id);

  void make(const Colorization& colorization);
  void make(const LinearSolve& solve);
  void make(const Bisection& bisection);
  void make(const SumSolve& solve);
  void make(const Replacement& change);
  void make(const Climb& climb);
  void make(const Sweep& sweep);
  void make(const LookAhead& look);

  void learn(const Colorization& colorization);
  void learn(const LinearSolve& solve);
  void learn(const Bisection& bisection);
  void learn(const SumSolve& solve);
  void learn(const Replacement& change);
  void learn(const Climb& climb);
  void learn(const Sweep& /*sweep*/) {}
  void learn(const LookAhead& look);

  void split(const Colorization& colorization, bool is_lead);
  void build_on_success(InstanceId id);
  bool may_build_on_trial();
  void follow_probe();
  bool start_follow_up();
  mutate::Mutant& basis_of(const Experiment& experiment) {
    return experiment.basis != 0 ? kept_ : seed_;
  }
  uint32_t keep_trial();

  Tracer& tracer_;
  OpenComparisons& open_;
  Random random_;
  ComparisonInstances instances_;
  Agenda agenda_;
  Leads leads_;

  size_t max_size_ = 0;
  const std::vector<bool>* only_ = nullptr;
  mutate::Mutant seed_;
  mutate::Mutant kept_;
  mutate::Mutant trial_;
  uint32_t kept_number_ = 0;  // the `basis` that kept_ stands for

  // An input that has passed one more of a site's checks, and fails the next. It becomes the seed
  // when the work on this one is done.
  mutate::Mutant follow_up_;
  std::optional<uint32_t> follow_up_from_;  // the end of the field that passed
  std::optional<uint32_t> seed_from_;       // the same of a seed that was a follow-up
  uint32_t follow_ups_left_ = 0;

  std::optional<Experiment> current_;  // nothing for the seed's own run
  bool carried_ = false;               // of the current LinearSolve
  int step_ = 0;                       // of the current Colorization, in its first byte
  std::vector<Trial> batch_;
  size_t observed_ = 0;  // of those
  uint32_t colorizations_left_ = 0;
  uint32_t experiments_left_ = 0;
  uint32_t looks_left_ = 0;  // in the current run of successes
  bool ended_well_ = true;   // of the last run
  bool done_ = true;
};

}  // namespace adarare::solver
