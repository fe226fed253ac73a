#include "libadarare/engine/restart.h"

#include <cmath>
#include <utility>

namespace adarare::engine {

RestartStage::RestartStage(const stages::Workshop& shop, config::Settings settings,
                           ProgramFacts program, exec::Tracer* tracer)
    : shop_(shop), settings_(std::move(settings)), program_(std::move(program)), tracer_(tracer) {}

void RestartStage::start_burst(const stages::Offer& offer) {
  if (!attempt_ || attempt_->is_over) begin(offer);
  strategy_ = offer.strategy;
  strategy_.drought = 0;
}

// With one seed it strays furthest, and with many it is soonest back in deep code. So every order
// of magnitude is as likely as the next.
void RestartStage::begin(const stages::Offer& offer) {
  constexpr double kLargestShareKept = 0.1;
  attempt_.reset();
  auto attempt = std::make_unique<Attempt>();
  Search& search = attempt->search.emplace(settings_, program_, attempt->seeds, attempt->edges,
                                           shop_.havoc, tracer_, shop_.random.next());
  search.set_batched(true);
  attempt->components = search.components();
  attempt_ = std::move(attempt);

  const double most = std::max(1.0, kLargestShareKept * static_cast<double>(shop_.seeds.size()));
  uint64_t left = shop_.random.round(std::pow(most, shop_.random.uniform()));
  for (size_t bytes = 0; left > 0 && bytes < kMostBytes / 4; --left) {
    exec::SeedId seed = shop_.random.below(shop_.seeds.size());
    if (!shop_.seeds[seed].is_usable()) seed = offer.seed;
    keep(shop_.seeds.read(seed), {exec::kCalibration, exec::Origin::kImport}, seed);
    bytes += shop_.seeds[seed].size;
  }
}

void RestartStage::keep(exec::Bytes bytes, const exec::Origin& origin, exec::SeedId ancestor) {
  Attempt& attempt = *attempt_;
  // If memory runs out on the way, no part of it is used again.
  const bool was_over = std::exchange(attempt.is_over, true);
  const std::optional<exec::SeedId> seed = attempt.seeds.hold(bytes, origin);
  if (!seed) return;
  attempt.ancestors.push_back(ancestor);
  for (corpus::Component* component : attempt.components) component->admit(*seed);
  attempt.is_over = was_over;
}

stages::Offer RestartStage::own_offer(const stages::Offer& offer) {
  corpus::Seeds& seeds = attempt_->seeds;
  return {0, seeds.read(shop_.random.below(seeds.size())), offer.max_size, offer.knobs, strategy_};
}

exec::Input RestartStage::adopt(exec::Input input) {
  if (input.bytes.empty()) return {};
  own_origin_ = input.origin;
  input.origin = {.maker = exec::kRestart,
                  .seed = attempt_->ancestors[own_origin_.seed.value_or(0)]};
  input.known = &attempt_->known;
  return input;
}

exec::Input RestartStage::next(const stages::Offer& offer) {
  return adopt(attempt_->search->next(own_offer(offer), now_));
}

exec::Input RestartStage::next_beside(const stages::Offer& offer, size_t /*waiting*/,
                                      double /*seconds*/) {
  return adopt(attempt_->search->next_beside(own_offer(offer)));
}

bool RestartStage::observe(const exec::Execution& run, feedback::Signals& /*signals*/) {
  constexpr uint64_t kRunsForASample = 64;
  Attempt& attempt = *attempt_;
  now_ = std::max(now_, run.end);
  exec::Execution own = run;
  own.input.origin = own_origin_;
  feedback::Signals unpaid;
  attempt.search->observe(own, strategy_, unpaid);

  if (attempt.edges.merge(run.trace, run.counts) > 0) {
    attempt.known = attempt.edges.buckets();
    if (own_origin_.is_mutant()) {
      keep(run.input.bytes, own_origin_, run.input.origin.seed.value_or(0));
    }
  }
  if (++unsampled_ >= kRunsForASample && !run.trace.empty()) {
    attempt.edges.measure_rarity(run.trace, std::exchange(unsampled_, 0));
  }
  attempt.seconds += run.seconds();
  if (attempt.seconds >= attempt.next_review) review();
  return !attempt.is_over;
}

void RestartStage::earn(double worth) {
  if (attempt_) attempt_->worth_found += worth;
}

// It ends once the last third of its time has brought it few edges, and the campaign none.
void RestartStage::review() {
  constexpr double kLeastGrowth = 1.01;
  constexpr double kLeastExecutions = 5000;
  Attempt& attempt = *attempt_;
  const auto before =
      static_cast<double>(std::exchange(attempt.edges_at_review, attempt.edges.covered()));
  const bool has_stalled = static_cast<double>(attempt.edges.covered()) < kLeastGrowth * before;
  if (std::exchange(attempt.worth_found, 0) < 1 && has_stalled) attempt.is_over = true;
  attempt.next_review = std::max(
      1.5 * attempt.seconds, attempt.seconds + kLeastExecutions * shop_.frontier.usual_seconds());
}

}  // namespace adarare::engine
