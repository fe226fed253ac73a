#include "libadarare/engine/search.h"

#include <algorithm>
#include <utility>

#include "libadarare/engine/restart.h"
#include "libadarare/stages/checksums.h"
#include "libadarare/stages/havoc.h"
#include "libadarare/stages/resizing.h"

namespace adarare::engine {
namespace {

// Enough to spread the cost of picking a seed, and few enough for the frontier to turn quickly.
constexpr uint32_t kBurstInputs = 32;
// In batches a fast target's bursts are longer, to spread the cost of the round trip as well.
constexpr double kBatchedBurstSeconds = 1e-3;
constexpr uint32_t kMostBurstInputs = 255;
// Only a batch's last map can be sampled for hit counts, so a slow target's batches are small.
constexpr double kLongestBatchSeconds = 2e-3;

std::optional<double> share_of_executions(const config::Settings& settings) {
  if (settings.text("AFL_ADARARE_SEARCH") == "auto") return std::nullopt;
  return settings.real("AFL_ADARARE_SEARCH") / 100;
}

// New code is the aim. A new context or a new count of a loop is at best a step towards it.
double worth_of(schedule::Novelty novelty) {
  return novelty.code > 0 ? 1 : novelty.contexts > 0 ? 0.15 : 0.05;
}

}  // namespace

template <typename Stage>
Stage* Search::add_stage(exec::Maker maker, auto&&... arguments) {
  stages_[maker] = std::make_unique<Stage>(shop_, std::forward<decltype(arguments)>(arguments)...);
  return static_cast<Stage*>(stages_[maker].get());
}

Search::Search(const config::Settings& settings, ProgramFacts program, corpus::Seeds& seeds,
               const corpus::Edges& edges, mutate::Havoc& havoc, exec::Tracer* tracer,
               uint64_t random_seed)
    : seeds_(seeds),
      follows_frontier_(settings.flag("AFL_ADARARE_FRONTIER")),
      random_(random_seed),
      frontier_(std::move(program.reachability), seeds, edges),
      tuner_(settings.flag("AFL_ADARARE_TUNER")),
      shop_{seeds, frontier_, random_, havoc, tuner_, settings.flag("AFL_ADARARE_TEXT")},
      tracer_(tracer),
      calibration_(seeds),
      turn_(share_of_executions(settings)) {
  if (program.aim) {
    aim_ = std::make_unique<schedule::Aim>(std::move(*program.aim), seeds, random_.next());
    turn_.lengthen_head_start();
  }
  shop_.aim = aim_.get();
  add_stage<stages::HavocStage>(exec::kHavoc, settings.flag("AFL_ADARARE_FOCUS"),
                                std::move(program.mutator));
  if (tracer_ != nullptr) solving_ = add_stage<stages::SolvingStage>(exec::kSolver, *tracer_);
}

void Search::add_plateau_stages(const config::Settings& settings, ProgramFacts program) {
  const stages::Signals signals = {settings.flag("AFL_ADARARE_DISTANCE"),
                                   settings.flag("AFL_ADARARE_DATA"),
                                   settings.flag("AFL_ADARARE_HEADROOM")};
  if (tracer_ != nullptr && !tracer_->channel().gauges().empty() &&
      std::ranges::count(signals, true) > 0) {
    pursuit_ = add_stage<stages::PursuitStage>(exec::kPursuit, *tracer_,
                                               solving_->open_comparisons(), signals, on_extreme);
  }
  if (settings.flag("AFL_ADARARE_RESTARTS")) {
    add_stage<RestartStage>(exec::kRestart, settings, std::move(program), tracer_);
  }
  if (settings.flag("AFL_ADARARE_CHECKSUMS") && tracer_ != nullptr) {
    add_stage<stages::ChecksumStage>(exec::kChecksums, *tracer_);
  }
  if (settings.flag("AFL_ADARARE_SIZE_FIELDS")) add_stage<stages::ResizingStage>(exec::kResizing);
}

std::vector<corpus::Component*> Search::components() {
  std::vector<corpus::Component*> all = {&frontier_, &tuner_, &shares_};
  for (const auto& stage : stages_) {
    if (stage) all.push_back(stage.get());
  }
  all.push_back(&calibration_);
  return all;
}

exec::Input Search::next(const stages::Offer& offer, exec::Time now) {
  while (unreported_ > 0) {
    // Another mutator dropped it, so whatever the tracer holds is of some other input.
    if (last_made_.comparisons != nullptr) last_made_.comparisons->reset();
    feedback::Signals nothing;
    finish_input({.input = last_made_, .outcome = exec::Outcome::kNotRun}, nothing);
  }
  exec::Input input;
  if (calibration_.is_due()) {
    input = calibration_.next(offer.max_size);
    for (const auto& stage : stages_) {
      if (stage) stage->prepare_calibration(input);
    }
  } else {
    if (burst_.inputs_left == 0) start_burst(offer, now);
    input = stages_[burst_.maker]->next(offer);
    --burst_.inputs_left;
  }
  last_made_ = input;
  unreported_ = 1;
  return input;
}

// A batch never outlasts its burst, so a stage still knows how it made a find when it is rewarded.
exec::Input Search::next_beside(const stages::Offer& offer) {
  if (last_made_.origin.maker == exec::kCalibration || burst_.inputs_left == 0) return {};
  const exec::Input input = stages_[burst_.maker]->next_beside(
      offer, unreported_, std::min(burst_.seconds_left, kLongestBatchSeconds));
  if (input.bytes.empty()) return {};
  --burst_.inputs_left;
  ++unreported_;
  return input;
}

void Search::start_burst(const stages::Offer& offer, exec::Time now) {
  if (follows_frontier_) frontier_.refresh_if_due(now);
  if (aim_) aim_->refresh_if_due(now);
  Weights demands{};
  schedule::Strategy strategy = offer.strategy;
  for (size_t maker = 0; maker < stages_.size(); ++maker) {
    if (!stages_[maker]) continue;
    demands[maker] = stages_[maker]->demand();
    const double least = stages_[maker]->urgency() * strategy.time[exec::kHavoc] / demands[maker];
    strategy.time[maker] = std::max(strategy.time[maker], least);
  }
  turn_.set_demands(demands);
  const double batch =
      std::min(kBatchedBurstSeconds / usual_seconds(), turn_.inputs_owed(strategy));
  const double inputs =
      turn_.is_batched() ? std::clamp<double>(batch, kBurstInputs, kMostBurstInputs) : kBurstInputs;
  const Burst burst = {
      .maker = shares_.pick(strategy, demands, random_),
      .inputs_left = static_cast<uint32_t>(inputs),
      // A seed whose mutants are slow, or time out, does not get more time for that.
      .seconds_left = 4 * inputs * usual_seconds()};
  // It may run out of memory, and is then not asked for an input.
  stages_[burst.maker]->start_burst(offer);
  burst_ = burst;
}

void Search::observe(const exec::Execution& run, const schedule::Strategy& strategy,
                     feedback::Signals& signals) {
  const exec::Origin& origin = run.input.origin;
  turn_.spend(origin.maker, run.seconds(), strategy);
  calibration_.spend(origin.maker, run.seconds());
  if (origin.maker == exec::kAfl) return;
  if (origin.maker != exec::kCalibration) shares_.spend(origin.maker, run.seconds());
  if (origin.kind == exec::Origin::kFresh && unreported_ > 0) finish_input(run, signals);
}

void Search::finish_input(const exec::Execution& run, feedback::Signals& signals) {
  --unreported_;
  const exec::Origin& origin = run.input.origin;
  if (pursuit_ != nullptr && run.input.comparisons != nullptr) pursuit_->keep_gains(run);
  if (origin.maker == exec::kCalibration) {
    finish_calibration(origin.seed.value_or(0), run);
  } else {
    burst_.seconds_left -= run.seconds();
    const bool goes_on = stages_[origin.maker]->observe(run, signals) && burst_.seconds_left > 0;
    if (!goes_on) burst_.inputs_left = 0;
  }
  if (run.input.comparisons != nullptr) run.input.comparisons->reset();
}

void Search::finish_calibration(exec::SeedId seed, const exec::Execution& run) {
  // An execution has a fixed cost, so below some size a smaller seed is hardly any cheaper.
  constexpr double kBytesThatComeFree = 32;
  calibration_.observe(seed, run.outcome == exec::Outcome::kOk);
  if (run.outcome != exec::Outcome::kOk) return;
  // One run is a noisy measure, so time counts only where it stands out.
  const double cost = (kBytesThatComeFree + static_cast<double>(seeds_[seed].size)) *
                      (run.seconds() + 2 * frontier_.usual_seconds());
  for (const auto& stage : stages_) {
    if (stage) stage->calibrated(seed, run, cost);
  }
  const double worth = worth_of(frontier_.add(seed, run.trace, cost, random_));
  const exec::Maker finder = seeds_[seed].origin.maker;
  if (finder == exec::kAfl || finder == exec::kCalibration) return;
  shares_.earn(finder, worth);
  stages_[finder]->earn(worth);
}

std::string_view Search::method(exec::Maker maker) const {
  return maker == exec::kCalibration ? exec::kMakerNames[maker] : stages_[maker]->method();
}

}  // namespace adarare::engine
