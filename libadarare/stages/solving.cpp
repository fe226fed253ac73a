#include "libadarare/stages/solving.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace adarare::stages {
namespace {

constexpr SectionId kSolverSection = {"solver", 1};

}  // namespace

SolvingStage::SolvingStage(const Workshop& shop, exec::Tracer& tracer)
    : shop_(shop),
      tracer_(tracer),
      open_(tracer_.sites()),
      solver_(tracer_, open_, shop.random.next()) {
  // The two tables come from one link, unless the linker has joined those of several.
  if (shop_.aim != nullptr && shop_.aim->table().site_count() != tracer_.own_tests()) {
    shop_.aim = nullptr;
  }
  if (shop_.aim != nullptr) urgency_ = 1;
}

// The solver leaves much to chance, so an old seed is worth another try, but less than a new one.
double SolvingStage::demand() const {
  constexpr double kDemandForOldSeeds = 0.25;
  return is_new_seed_ || open_.has_seed() ? 1 : kDemandForOldSeeds;
}

// Whether a comparison can be turned depends much on the seed, so one that bears on the aim is
// tried in many before it counts for less.
double SolvingStage::weight_of(schedule::BlockId block) const {
  constexpr double kAttemptsOnTrust = 64;
  const auto& code = shop_.aim->table().blocks()[block];
  double promise = 0;
  for (exec::SiteId site = code.first_site; site < code.end_site; ++site) {
    if (open_.is_open(site)) promise = std::max(promise, open_.promise(site));
  }
  return shop_.aim->pull(block) * std::min(1.0, kAttemptsOnTrust * promise);
}

// A seed that runs an open comparison in a block that pulls.
std::optional<SeedId> SolvingStage::pick_aimed_seed() {
  std::optional<schedule::BlockId> chosen;
  double sum = 0;
  double greatest_pull = 0;
  for (const schedule::BlockId block : shop_.aim->pulling()) {
    const double weight = weight_of(block);
    greatest_pull = std::max<double>(greatest_pull, shop_.aim->pull(block));
    sum += weight;
    if (weight > 0 && shop_.random.chance(weight / sum)) chosen = block;
  }
  urgency_ = chosen ? std::min(1.0, sum / greatest_pull) : 0;
  return chosen ? shop_.aim->pick_seed(*chosen) : std::nullopt;
}

void SolvingStage::start_burst(const Offer& offer) {
  if (!solver_.done()) return;
  if (shop_.aim != nullptr && !seed_) {
    // Work on all of a seed's comparisons takes some ten times as long as on the aimed ones.
    constexpr double kAimedForEachOther = 64;
    const std::optional<SeedId> aimed = pick_aimed_seed();
    if (aimed && !shop_.random.chance(1 / (1 + kAimedForEachOther * urgency_))) {
      seed_ = aimed;
      return solver_.start(shop_.seeds.read(*aimed), offer.max_size, &shop_.aim->wanted_sites());
    }
  }
  if (!seed_) seed_ = open_.take_seed();
  is_new_seed_ = seed_ && shop_.seeds[*seed_].is_usable();
  if (!is_new_seed_) {
    seed_ = shop_.frontier.pick(offer.strategy.seeds, offer.seed, shop_.random).seed;
  }
  solver_.start(shop_.seeds.read(seed_.value_or(offer.seed)), offer.max_size);
  if (!is_new_seed_ && shop_.random.chance(0.5)) solver_.pad();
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
