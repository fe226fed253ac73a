#include "libadarare/stages/pursuit.h"

#include <algorithm>
#include <utility>

namespace adarare::stages {
namespace {

constexpr SectionId kPursuitSection = {"pursuit", 1};
constexpr double kPursuitFindsRemembered = 32;

}  // namespace

PursuitStage::PursuitStage(const Workshop& shop, exec::Tracer& tracer,
                           solver::OpenComparisons& open, Signals signals,
                           const Listener& on_extreme)
    : shop_(shop),
      tracer_(tracer),
      signals_(signals),
      on_extreme_(on_extreme),
      best_(tracer, open, signals),
      solver_(tracer, open, Random(shop.random).next()),
      yields_(kPursuitFindsRemembered),
      solved_sites_(tracer.sites().size()) {}

void PursuitStage::keep_gains(const Execution& run) {
  if (run.outcome != exec::Outcome::kOk) return;
  const bool is_mutant = run.input.origin.maker == exec::kPursuit && work_ != Work::kCalibration;
  const bool is_extreme =
      best_.keep_gains(run.input, is_mutant ? parent_.bytes() : exec::Bytes(), shop_.random);
  if (is_extreme && on_extreme_) on_extreme_(run.input.bytes);
}

bool PursuitStage::is_calibration_due() {
  while (calibrated_ < shop_.seeds.size() && !shop_.seeds[calibrated_].is_usable()) ++calibrated_;
  return !inherited_.empty() || calibrated_ < shop_.seeds.size();
}

// Finds are too rare to judge by alone, so half of the bursts keep the signals' times even.
void PursuitStage::pick_signal() {
  const auto has_inputs = [&](size_t signal) {
    return signals_[signal] && !best_.slots_of(Signal(signal)).empty();
  };
  std::optional<size_t> neglected;
  for (size_t signal = 0; signal < seconds_.size(); ++signal) {
    if (has_inputs(signal) && (!neglected || seconds_[signal] < seconds_[*neglected])) {
      neglected = signal;
    }
  }
  if (!neglected) neglected = std::ranges::find(signals_, true) - signals_.begin();
  const bool learns = has_inputs(*neglected) && shop_.random.chance(0.5);
  signal_ = Signal(learns ? yields_.pick(shop_.random, has_inputs) : *neglected);
}

void PursuitStage::start_burst(const Offer& offer) {
  constexpr double kSecondsToRefreshASite = 2e-6;
  // A site that no best input reaches gains only by a mutant of some other seed.
  constexpr double kShareOfFrontier = 0.25;
  if (work_ == Work::kSolving && !solver_.done()) return;
  if (seconds_to_refresh_ <= 0) {
    best_.refresh();
    seconds_to_refresh_ = kSecondsToRefreshASite * static_cast<double>(tracer_.sites().size());
  }
  slot_.reset();
  work_ = is_calibration_due() ? Work::kCalibration : Work::kHavoc;
  if (work_ == Work::kCalibration) return;

  pick_signal();
  effort_ = {};
  if (!shop_.random.chance(kShareOfFrontier)) slot_ = best_.pick(signal_, shop_.random);
  if (!slot_) {
    origin_.seed = parent_.start_from_frontier(offer);
    return;
  }
  const BestInputs::Lineage& lineage = best_[*slot_].lineage;
  origin_.seed = lineage.seed;
  const size_t reach = lineage.focus.empty() ? 0 : shop_.random.below(Tuner::kReaches.size());
  parent_.start(best_.bytes(*slot_), lineage.focus, reach, offer);
  if (start_solver(offer)) work_ = Work::kSolving;
}

// A site is solved for after its first gain, and again each time that its gains have doubled. One
// pass over the input serves all the sites that it holds.
bool PursuitStage::start_solver(const Offer& offer) {
  const auto is_due = [](const BestInputs::Slot& slot) {
    return slot.gains > 2 * slot.gains_when_solved;
  };
  const BestInputs::Slot& picked = best_[slot_.value_or(0)];
  if (signal_ == kData || solver_lead_ > 0 || !is_due(picked)) return false;
  solved_sites_.assign(solved_sites_.size(), false);
  for (const BestInputs::SlotId site : best_.slots_of(signal_)) {
    BestInputs::Slot& slot = best_[site];
    if (slot.input != picked.input || !is_due(slot)) continue;
    slot.gains_when_solved = slot.gains;
    solved_sites_[site] = true;
  }
  solver_.start(parent_.bytes(), offer.max_size, &solved_sites_);
  is_solvers_first_run_ = true;
  return true;
}

Input PursuitStage::calibrate(const Offer& offer) {
  if (inherited_.empty()) {
    origin_.seed = calibrated_;
    parent_.start(shop_.seeds.read(calibrated_++), {}, 0, offer);
  } else {
    origin_.seed.reset();
    parent_.start(exec::as_bytes(inherited_.back()), {}, 0, offer);
    inherited_.pop_back();
  }
  best_.watch(std::nullopt);
  return watched(parent_.bytes());
}

// Nothing trims a best input, so it would grow with each gain until few mutations hit what matters.
// Most mutants therefore have little or no room to grow.
Input PursuitStage::mutate(Offer offer) {
  constexpr size_t kLittleRoom = 16;
  const size_t size = parent_.bytes().size();
  const double draw = shop_.random.uniform();
  const size_t room = draw < 0.6 ? 0 : draw < 0.95 ? kLittleRoom : size + kLittleRoom;
  offer.max_size = std::min(offer.max_size, size + room);
  return watched(parent_.mutate(offer));
}

Input PursuitStage::next(const Offer& offer) {
  if (work_ == Work::kCalibration) return calibrate(offer);
  if (work_ == Work::kHavoc) {
    best_.watch(signal_);
    return mutate(offer);
  }
  if (std::exchange(is_solvers_first_run_, false)) {
    for (const BestInputs::SlotId site : best_.slots_of(signal_)) {
      if (solved_sites_[site]) tracer_.arm(site, exec::kMostQuota);
    }
  }
  return {solver_.next(), origin_, &tracer_};
}

Input PursuitStage::next_beside(const Offer& offer, size_t waiting, double seconds) {
  if (work_ == Work::kHavoc && effort_.affords(waiting, seconds)) return mutate(offer);
  if (work_ != Work::kSolving || static_cast<double>(waiting) * last_seconds_ > seconds) return {};
  return {solver_.next_beside(), origin_, &tracer_};
}

bool PursuitStage::observe(const Execution& run, feedback::Signals& /*signals*/) {
  last_seconds_ = run.seconds();
  seconds_to_refresh_ -= run.seconds();
  if (work_ == Work::kCalibration) return is_calibration_due();
  seconds_[signal_] += run.seconds();
  yields_.spend(signal_, run.seconds());
  if (slot_) best_[*slot_].seconds += run.seconds();
  if (work_ == Work::kHavoc) {
    solver_lead_ = std::max(0.0, solver_lead_ - run.seconds());
    effort_.add(run.seconds());
    return true;
  }
  solver_lead_ += run.seconds();
  solver_.observe(run.outcome == exec::Outcome::kOk);
  return !solver_.done();
}

// Only the inputs are saved. Calibrating them sets every gauge again.
void PursuitStage::save(Sections& sections) const {
  std::vector<std::string> inputs = best_.inputs();
  inputs.insert(inputs.end(), inherited_.begin(), inherited_.end());
  sections.put(kPursuitSection, inputs);
}

bool PursuitStage::restore(const Sections& sections) {
  std::vector<std::string> inputs;
  sections.get(kPursuitSection, inputs);
  inherited_ = std::move(inputs);
  return true;
}

}  // namespace adarare::stages
