#include "libadarare/stages/solving.h"

#include <cmath>
#include <utility>

namespace adarare::stages {
namespace {

constexpr SectionId kSolverSection = {"solver", 1};

}  // namespace

SolvingStage::SolvingStage(const Workshop& shop, binary::ComparisonTable table)
    : shop_(shop),
      tracer_(std::move(table)),
      open_(tracer_.sites()),
      solver_(tracer_, open_, shop.random.next()) {}

// The solver leaves much to chance, so an old seed is worth another try, but less than a new one.
double SolvingStage::demand() const {
  constexpr double kDemandForOldSeeds = 0.25;
  return is_new_seed_ || open_.has_seed() ? 1 : kDemandForOldSeeds;
}

void SolvingStage::start_burst(const Offer& offer) {
  if (!solver_.done()) return;
  if (!seed_) seed_ = open_.take_seed();
  is_new_seed_ = seed_ && shop_.seeds[*seed_].is_usable();
  if (!is_new_seed_) {
    seed_ = shop_.frontier.pick(offer.strategy.seeds, offer.seed, shop_.random).seed;
  }
  solver_.start(shop_.seeds.read(seed_.value_or(offer.seed)), offer.max_size);
}

Input SolvingStage::next(const Offer& /*offer*/) {
  return {solver_.next(), {.maker = exec::kSolver, .seed = seed_}, &tracer_};
}

Input SolvingStage::next_beside(const Offer& /*offer*/, size_t waiting, double seconds) {
  if (static_cast<double>(waiting) * last_seconds_ > seconds) return {};
  return {solver_.next_beside(), {.maker = exec::kSolver, .seed = seed_}, &tracer_};
}

bool SolvingStage::observe(const Execution& run, feedback::Signals& signals) {
  last_seconds_ = run.seconds();
  const uint32_t new_outcomes = solver_.observe(run.outcome == exec::Outcome::kOk);
  if (new_outcomes > 0) signals.add_comparisons(std::log1p(new_outcomes));
  if (!solver_.done()) return true;
  seed_.reset();
  is_new_seed_ = false;
  return false;
}

void SolvingStage::prepare_calibration(Input& input) {
  tracer_.arm_each(open_.quotas());
  input.comparisons = &tracer_;
}

void SolvingStage::calibrated(SeedId seed, const Execution& /*run*/, double cost) {
  tracer_.for_each([&](const exec::Comparison& seen, uint32_t, const void*) {
    open_.note(seen);
    open_.offer(seen, seed, cost);
  });
}

// A seed that the solver is in the middle of is started again after a resume.
void SolvingStage::save(Sections& sections) const {
  sections.put(kSolverSection, open_.saved(), seed_);
}

bool SolvingStage::restore(const Sections& sections) {
  solver::OpenComparisons::Saved saved;
  std::optional<SeedId> seed;
  if (!sections.get(kSolverSection, saved, seed)) return false;
  const size_t seeds = shop_.seeds.size();
  kSolverSection.require((!seed || *seed < seeds) && open_.restore(saved, seeds));
  seed_ = seed;
  return true;
}

}  // namespace adarare::stages
