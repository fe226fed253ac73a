// Keeps the solver supplied with seeds, and reports its progress.
#pragma once

#include <optional>

#include "libadarare/stages/solver/solver.h"
#include "libadarare/stages/stage.h"

namespace adarare::stages {

class SolvingStage final : public Stage {
 public:
  // The tracer must outlive it.
  SolvingStage(const Workshop& shop, exec::Tracer& tracer);

  solver::OpenComparisons& open_comparisons() { return open_; }

  double demand() const override;
  double urgency() const override { return urgency_; }
  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  std::string_view method() const override { return "solver"; }
  void prepare_calibration(Input& input) override;
  void calibrated(SeedId seed, const Execution& run, double cost) override;

  void admit(SeedId /*seed*/) override { open_.fit_seeds(shop_.seeds.size()); }
  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  double weight_of(schedule::BlockId block) const;
  std::optional<SeedId> pick_aimed_seed();

  Workshop shop_;
  exec::Tracer& tracer_;
  solver::OpenComparisons open_;
  solver::Solver solver_;
  std::optional<SeedId> seed_;  // until the solver is done with it
  bool is_new_seed_ = false;    // it came from the open comparisons
  double urgency_ = 0;
  double last_seconds_ = 0;  // of a run
};

}  // namespace adarare::stages
