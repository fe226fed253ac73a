#include "tools/ensemble/scheduling/scheduler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "libadarare/support/error.h"
#include "tools/ensemble/scheduling/rule.h"

namespace adarare::scheduling {
namespace {

// Below this, rounding could leave a model's matrix without a Cholesky factor.
constexpr double kLeastRidge = 1e-3;

// Every draw ties, and a tie goes to the engine with the fewest turns.
class EqualRule : public Rule {
 public:
  Score rate(const Candidate&, Random&) const override { return {}; }
  void learn(const Turn&, const TrackRecord&) override {}
};

void check_options(const Options& options) {
  if (options.engines == 0 || options.workers == 0 || options.turn_ms <= 0) {
    throw Error("a scheduler needs an engine, a worker, and a turn of at least 1 ms");
  }
  if (!options.ablation.empty() &&
      std::count(kAblationNames.begin(), kAblationNames.end(), options.ablation) == 0) {
    throw Error("there is no ablation '{}'; choose one of {}", options.ablation,
                fmt::join(kAblationNames, ", "));
  }
  if (options.ridge && !(std::isfinite(*options.ridge) && *options.ridge >= kLeastRidge)) {
    throw Error("--ridge is {}; give a number of at least {}", *options.ridge, kLeastRidge);
  }
  if (options.name != "carol" && (options.ridge || !options.ablation.empty())) {
    throw Error("--ablate and --ridge apply to the carol scheduler only; drop them to use '{}'",
                options.name);
  }
}

std::unique_ptr<Rule> make_rule(const Options& options) {
  check_options(options);
  if (options.name == "carol") return make_carol(options);
  if (options.name == "phase") return make_phase(options);
  if (options.name == "bandfuzz") return make_bandfuzz(options);
  if (options.name == "autofz") return make_autofz(options);
  if (options.name == "legion") return make_legion(options);
  if (options.name == "yield") return make_yield(options);
  if (options.name == "lead") return make_lead(options);
  if (options.name == "equal") return std::make_unique<EqualRule>();
  throw Error("there is no scheduler '{}'; choose one of {}", options.name,
              fmt::join(kSchedulerNames, ", "));
}

// One such number in a damaged log would spoil a model for the rest of the campaign.
bool has_impossible_number(const Turn& turn) {
  const auto finite = [](const Signals& signals) {
    return std::all_of(signals.begin(), signals.end(), [](double x) { return std::isfinite(x); });
  };
  const Outcome& outcome = turn.outcome;
  return !(outcome.reward >= 0 && outcome.reward <= 1 && outcome.rarity >= 0 &&
           outcome.memory_calls >= 0 && std::isfinite(outcome.rarity) && turn.start_ms >= 0 &&
           turn.start_ms <= turn.end_ms && finite(turn.context.signals) &&
           finite(turn.context.standardised));
}

}  // namespace

struct Scheduler::State {
  std::unique_ptr<Rule> rule;
  std::vector<TrackRecord> histories;
  int64_t turn_ms = 0;
  size_t finished = 0;
};

Scheduler::Scheduler(const Options& options) : state_(std::make_unique<State>()) {
  state_->rule = make_rule(options);
  state_->histories.assign(options.engines, TrackRecord(options.turn_ms, options.budget_ms));
  state_->turn_ms = options.turn_ms;
}

Scheduler::Scheduler(Scheduler&&) noexcept = default;
Scheduler& Scheduler::operator=(Scheduler&&) noexcept = default;
Scheduler::~Scheduler() = default;

Decision Scheduler::choose(const Request& request, Random& random) const {
  const auto& [rule, histories, turn_ms, finished] = *state_;
  if (request.engines.size() != histories.size()) {
    throw Error("a request names {} engines, not {}", request.engines.size(), histories.size());
  }
  size_t number = finished + 1;
  for (const EngineState& engine : request.engines) number += engine.running;

  Decision decision{.length_ms = rule->turn_length(request.now_ms).value_or(turn_ms),
                    .scores = std::vector<Score>(histories.size())};
  // In a warm-up, an engine that has had no turn comes first, then the highest draw, then the
  // fewest turns. Draws say nothing until a turn has finished, so the first workers are spread
  // evenly.
  std::optional<std::tuple<bool, double, int64_t>> best;
  for (size_t engine = 0; engine < histories.size(); ++engine) {
    const auto [available, running] = request.engines[engine];
    if (!available) continue;
    const TrackRecord& history = histories[engine];
    const Context context = history.context(request.now_ms, running > 0);
    const Score score =
        rule->rate({engine, history, context, running, request.now_ms, number}, random);
    decision.scores[engine] = score;

    const int64_t turns = history.turns() + running;
    const bool is_cold = rule->warms_up() && turns == 0;
    const bool is_blind = is_cold || (rule->warms_up() && finished == 0);
    const std::tuple rank(is_cold, is_blind ? 0 : score.draw, -turns);
    if (best && !(*best < rank)) continue;
    best = rank;
    decision.engine = engine;
    decision.context = context;
  }
  if (!best) throw Error("no engine is left to schedule");
  return decision;
}

void Scheduler::report(const Turn& turn) {
  if (turn.engine >= state_->histories.size() || has_impossible_number(turn)) {
    throw Error("the turn that ended at {} ms holds a number that is out of range", turn.end_ms);
  }
  TrackRecord& history = state_->histories[turn.engine];
  history.add(turn);
  state_->rule->learn(turn, history);
  ++state_->finished;
}

}  // namespace adarare::scheduling
