// Pursuit climbs the signals of best_inputs.h. It first calibrates the queue, watching all sites.
// Then each burst takes one signal and one of its best inputs, and mutates that with the signal's
// sites watched, or has a solver work on the sites at which that input is the best.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/stages/best_inputs.h"
#include "libadarare/stages/parent.h"
#include "libadarare/stages/solver/solver.h"

namespace adarare::stages {

class PursuitStage final : public Stage {
 public:
  using Listener = std::function<void(exec::Bytes)>;

  // The references must outlive it. `on_extreme`, unless empty, is told of each gain in headroom.
  PursuitStage(const Workshop& shop, exec::Tracer& tracer, solver::OpenComparisons& open,
               Signals signals, const Listener& on_extreme);

  // Of every run that had sites armed, whoever made it.
  void keep_gains(const Execution& run);

  void start_burst(const Offer& offer) override;
  Input next(const Offer& offer) override;
  Input next_beside(const Offer& offer, size_t waiting, double seconds) override;
  bool observe(const Execution& run, feedback::Signals& signals) override;
  void earn(double worth) override { yields_.earn(signal_, worth); }
  std::string_view method() const override { return kSignalNames.at(signal_); }

  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  enum class Work : uint8_t { kCalibration, kHavoc, kSolving };

  bool is_calibration_due();
  void pick_signal();
  bool start_solver(const Offer& offer);
  Input calibrate(const Offer& offer);
  Input mutate(Offer offer);
  Input watched(std::span<uint8_t> bytes) { return {bytes, origin_, &tracer_, true}; }

  Workshop shop_;
  exec::Tracer& tracer_;
  Signals signals_;
  const Listener& on_extreme_;
  BestInputs best_;
  solver::Solver solver_;
  learn::YieldBandit<kSignalNames.size()> yields_;
  std::array<double, kSignalNames.size()> seconds_{};  // by signal
  double solver_lead_ = 0;                             // over havoc, in seconds
  double seconds_to_refresh_ = 0;

  std::vector<std::string> inherited_;  // from a checkpoint, and yet to be calibrated
  SeedId calibrated_ = 0;

  // Of the burst.
  Work work_ = Work::kCalibration;
  Signal signal_ = kDistance;
  std::optional<BestInputs::SlotId> slot_;
  exec::Origin origin_ = {exec::kPursuit};
  schedule::Effort effort_;
  Parent parent_{shop_};

  // Of the solver's work, which may take many bursts.
  std::vector<bool> solved_sites_;
  bool is_solvers_first_run_ = false;
  double last_seconds_ = 0;
};

}  // namespace adarare::stages
