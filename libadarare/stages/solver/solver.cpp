#include "libadarare/stages/solver/solver.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace adarare::solver {
namespace {

constexpr uint32_t kMostExperiments = 4096;
constexpr double kColorizationsForEachPromise = 192;
constexpr double kMostColorizations = 768;
constexpr uint32_t kLongestRunOfSuccesses = 24;
constexpr uint32_t kMostFollowUps = 32;
constexpr uint32_t kClimbSteps = 24;
// The first success in a batch can make its other leads needless, so batches stay small.
constexpr size_t kLargestBatch = 16;

// Whether it starts from the seed, and its input is not needed once it has run.
bool is_independent(const Experiment& experiment) {
  return experiment.basis == 0 && !experiment.is_repeat &&
         !std::holds_alternative<Climb>(experiment.change);
}

std::string_view text_of(mutate::Mutant& input) {
  return {reinterpret_cast<const char*>(input.at(0)), input.size()};
}

}  // namespace

Solver::Solver(Tracer& tracer, OpenComparisons& open, uint64_t random_seed)
    : tracer_(tracer),
      open_(open),
      random_(random_seed),
      instances_(tracer, open),
      leads_(instances_, open, agenda_) {
  batch_.reserve(kLargestBatch);
}

void Solver::start(std::span<const uint8_t> seed, size_t max_size, const std::vector<bool>* only) {
  max_size_ = max_size;
  only_ = only;
  seed_.reset(seed, max_size);
  agenda_.clear();
  batch_.clear();
  observed_ = 0;
  current_.reset();
  follow_up_from_.reset();
  seed_from_.reset();
  follow_ups_left_ = kMostFollowUps;
  done_ = false;
}

void Solver::pad() {
  constexpr size_t kPadding = 64;
  const size_t length = std::min(kPadding, seed_.room());
  std::generate_n(seed_.insert(seed_.size(), length), length, [&] { return random_.below(256); });
}

bool Solver::start_follow_up() {
  if (!follow_up_from_ || follow_ups_left_ == 0) return false;
  --follow_ups_left_;
  seed_from_ = std::exchange(follow_up_from_, std::nullopt);
  seed_.reset(follow_up_.bytes(), max_size_);
  agenda_.clear();
  return true;
}

std::span<uint8_t> Solver::next() {
  trial_.reset((current_ ? basis_of(*current_) : seed_).bytes(), max_size_);
  if (current_) {
    std::visit([&](const auto& change) { make(change); }, current_->change);
  } else {
    tracer_.arm_each(open_.quotas());
  }
  batch_.push_back({current_, carried_, step_of_colorization()});
  return trial_.bytes();
}

std::span<uint8_t> Solver::next_beside() {
  if (!current_ || !is_independent(*current_) || batch_.size() == kLargestBatch) return {};
  const std::optional<Experiment> experiment = take_experiment();
  if (!experiment) return {};
  if (!is_independent(*experiment)) {
    agenda_.add_lead(*experiment);
    ++experiments_left_;
    return {};
  }
  current_ = experiment;
  return next();
}

int Solver::step_of_colorization() {
  const auto* colorization = current_ ? std::get_if<Colorization>(&current_->change) : nullptr;
  if (colorization == nullptr) return 0;
  return *trial_.at(colorization->offset) - *seed_.at(colorization->offset);
}

uint32_t Solver::observe(bool ended_well) {
  uint32_t new_outcomes = 0;
  ended_well_ = ended_well;
  const Trial& trial = batch_[observed_++];
  current_ = trial.experiment;
  carried_ = trial.carried;
  // Outside a batch, another mutator's post-processing may have put the byte back.
  step_ = batch_.size() > 1 ? trial.step : step_of_colorization();
  if (current_) {
    new_outcomes = instances_.read(ended_well);
    std::visit([&](const auto& change) { learn(change); }, current_->change);
  } else if (ended_well) {
    plan();
  }
  if (observed_ == batch_.size()) {
    batch_.clear();
    observed_ = 0;
    current_ = take_experiment();
    done_ = !current_ && !start_follow_up();
  }
  return new_outcomes;
}

void Solver::plan() {
  instances_.choose(random_, only_, seed_from_.has_value());
  experiments_left_ = kMostExperiments;
  colorizations_left_ = random_.round(
      std::min(kColorizationsForEachPromise * instances_.promise(), kMostColorizations));
  // The next record comes after the last, whose own check any earlier change would break.
  const auto size = static_cast<uint32_t>(seed_.size());
  const uint32_t from = std::min(seed_from_.value_or(0), size - 1);
  agenda_.add_long_shot({Colorization{from, size - from}});
  for (size_t id = 0; id < instances_.size(); ++id) leads_.from_copies(id, text_of(seed_));
}

std::optional<Experiment> Solver::take_experiment() {
  while (experiments_left_ > 0) {
    const std::optional<Experiment> experiment = agenda_.take();
    if (!experiment) break;
    if (!is_worth_making(*experiment)) continue;
    --experiments_left_;
    return experiment;
  }
  return std::nullopt;
}

bool Solver::is_worth_making(const Experiment& experiment) {
  if (experiment.is_repeat) return true;
  if (experiment.basis != 0 && experiment.basis != kept_number_) return false;
  const size_t size = basis_of(experiment).size();
  if (const auto* solve = std::get_if<LinearSolve>(&experiment.change)) {
    const ComparisonInstance& instance = instances_[solve->instance];
    return solve->field.offset < size && is_wanted(solve->instance) &&
           (instances_.site_of(instance).kind == ComparisonKind::kSwitch ||
            amount_to_add(*solve, instances_.site_of(instance), instance.before) != 0);
  }
  if (const auto* change = std::get_if<Replacement>(&experiment.change)) {
    return is_wanted(change->instance);
  }
  if (const auto* half = std::get_if<Bisection>(&experiment.change)) {
    return is_wanted(half->instance);
  }
  if (const auto* sum = std::get_if<SumSolve>(&experiment.change)) return is_wanted(sum->instance);
  if (const auto* climb = std::get_if<Climb>(&experiment.change)) return is_wanted(climb->instance);
  if (const auto* sweep = std::get_if<Sweep>(&experiment.change)) return is_wanted(sweep->instance);
  if (std::holds_alternative<LookAhead>(experiment.change)) return true;

  bool is_any_sought = false;
  for (size_t id = 0; id < instances_.size() && !is_any_sought; ++id) {
    is_any_sought = instances_.is_sought(instances_[id]);
  }
  return is_any_sought && colorizations_left_ > 0;
}

bool Solver::is_wanted(InstanceId id) {
  const ComparisonInstance& instance = instances_[id];
  if (instance.is_abandoned) return false;
  return instance.is_look_up ? instance.leads_left > 0 : instances_.is_open(instance);
}

void Solver::make(const Colorization& colorization) {
  --colorizations_left_;
  for (uint8_t& byte : trial_.bytes().subspan(colorization.offset, colorization.length)) {
    byte ^= colorization.gently ? 1 : 1 + random_.below(255);
  }
  for (size_t id = 0; id < instances_.size(); ++id) {
    if (instances_.is_sought(instances_[id])) instances_.arm(instances_[id]);
  }
}

void Solver::learn(const Colorization& colorization) {
  bool any_moved = false;
  bool any_lost = false;
  for (size_t id = 0; id < instances_.size(); ++id) {
    const ComparisonInstance& instance = instances_[id];
    if (!instances_.is_sought(instance)) continue;
    any_lost = any_lost || !instance.now;
    if (!instance.has_moved()) continue;
    any_moved = true;
    if (colorization.length > 1) continue;
    if (step_ != 0)
      leads_.from_taint(id, colorization.offset, *seed_.at(colorization.offset), step_);
  }
  if (colorization.length > 1) {
    if (any_moved || any_lost) split(colorization, any_moved);
  } else if (any_lost && !colorization.gently) {
    agenda_.add_long_shot({Colorization{colorization.offset, 1, true}});
  }
}

// A range that only cuts the run short may still hide an operand behind what it broke.
void Solver::split(const Colorization& colorization, bool is_lead) {
  const uint32_t half = colorization.length / 2;
  std::array parts = {Colorization{colorization.offset, half},
                      Colorization{colorization.offset + half, colorization.length - half}};
  if (random_.chance(0.5)) std::swap(parts[0], parts[1]);
  for (const Colorization& part : parts) {
    is_lead ? agenda_.add_lead({part}) : agenda_.add_long_shot({part});
  }
}

void Solver::make(const LinearSolve& solve) {
  const ComparisonInstance& instance = instances_[solve.instance];
  const ComparisonSite& site = instances_.site_of(instance);
  carried_ = add_at(trial_, solve.field, site.width, amount_to_add(solve, site, instance.before));
  instances_.arm(instance);
}

void Solver::learn(const LinearSolve& solve) {
  const ComparisonInstance& instance = instances_[solve.instance];
  const ComparisonSite& site = instances_.site_of(instance);
  const bool is_switch = site.kind == ComparisonKind::kSwitch;
  const bool worked = is_switch ? instance.now && instance.now->left == site.cases[solve.case_index]
                                : instances_.has_turned(instance);
  LinearSolve again = solve;
  if (!worked && carried_ && !solve.field.order_is_known &&
      solve.field.order == ByteOrder::kLittle) {
    again.field.order = ByteOrder::kBig;
    agenda_.add_lead({again, current_->basis});
    return;
  }
  if (site.is_probe() && !worked && ended_well_) {
    const int64_t refused = amount_to_add(solve, site, instance.before);
    return agenda_.add_lead({Bisection{solve.instance, solve.field, 0, refused}, current_->basis});
  }
  if (!is_switch) {
    if (worked) build_on_success(solve.instance);
    return;
  }

  // A field that has worked once is the right one, and some cases are just out of its reach.
  constexpr uint32_t kMissesOfAProvenField = 16;
  again.misses_left = worked ? kMissesOfAProvenField : solve.misses_left - 1;
  again.field.order_is_known = solve.field.order_is_known || (worked && carried_);
  if (!again.field.order_is_known) again.field.order = ByteOrder::kLittle;
  if (worked) instances_[solve.instance].leads_left = 0;
  const std::optional<uint32_t> next_case = leads_.open_case(instance, solve.case_index + 1);
  if (!next_case || again.misses_left == 0) return;
  again.case_index = *next_case;
  agenda_.add_lead({again, current_->basis});
}

void Solver::make(const Bisection& bisection) {
  const ComparisonInstance& instance = instances_[bisection.instance];
  add_at(trial_, bisection.field, instances_.site_of(instance).width,
         std::midpoint(bisection.allowed, bisection.refused));
  instances_.arm(instance);
}

// The probe's gauge keeps the best of these runs. A run that fails ends the work on it, as the next
// would most likely cost another timeout.
void Solver::learn(const Bisection& bisection) {
  ComparisonInstance& instance = instances_[bisection.instance];
  instance.is_abandoned = instance.is_abandoned || !ended_well_;
  const int64_t tried = std::midpoint(bisection.allowed, bisection.refused);
  const uint64_t moved = static_cast<uint64_t>(tried) * bisection.field.slope;
  const bool has_followed =
      instance.now && instance.now->left - instance.now->right ==
                          instance.before.left - instance.before.right + moved;
  Bisection next = bisection;
  (has_followed ? next.allowed : next.refused) = tried;
  if (magnitude(next.refused - next.allowed) > 1) agenda_.add_lead({next, current_->basis});
}

void Solver::make(const SumSolve& solve) {
  const ComparisonInstance& instance = instances_[solve.instance];
  solve_sum(instances_.terms(solve.instance), instances_.site_of(instance), instance.before,
            [&](uint32_t offset, uint8_t byte) { *trial_.at(offset) = byte; });
  instances_.arm(instance);
}

void Solver::learn(const SumSolve& solve) {
  if (instances_.has_turned(instances_[solve.instance])) build_on_success(solve.instance);
}

void Solver::make(const Replacement& change) {
  const ComparisonInstance& instance = instances_[change.instance];
  replace_operand(trial_, change, instance, instances_.site_of(instance));
  instances_.arm(instance);
}

void Solver::learn(const Replacement& change) {
  ComparisonInstance& instance = instances_[change.instance];
  if (instances_.has_turned(instance)) return build_on_success(change.instance);
  if (!instance.now) return;
  const std::string_view written = operand(instance.bytes, opposite(change.found));
  const std::string_view wanted = operand(instance.bytes_now, opposite(change.found));
  // An operand is recorded beyond the end of a page only once the two sides match up to there.
  if (wanted.size() > written.size()) {
    instance.bytes = instance.bytes_now;
    return agenda_.add_lead({change, current_->basis});
  }
  // A whole block has matched, and the record is of the next.
  const auto next = static_cast<uint32_t>(change.offset + binary::kMostComparedBytes);
  if (written.size() == binary::kMostComparedBytes && instance.has_moved(opposite(change.found)) &&
      may_build_on_trial() && next <= trial_.size()) {
    instance.bytes = instance.bytes_now;
    agenda_.add_lead({Replacement{change.instance, change.found, next}, keep_trial()});
  }
}

// The byte itself, then the one after and the one before; each from its highest bit.
void Solver::make(const Climb& climb) {
  constexpr std::array<int, 3> kNeighbours = {0, 1, -1};
  const size_t offset = size_t{climb.offset} + kNeighbours.at(climb.step / 8);
  if (offset < trial_.size()) *trial_.at(offset) ^= 0x80 >> (climb.step % 8);
  instances_.arm(instances_[climb.instance]);
}

void Solver::learn(const Climb& climb) {
  const ComparisonInstance& instance = instances_[climb.instance];
  if (instances_.has_turned(instance)) return build_on_success(climb.instance);

  Experiment next = {climb, current_->basis};
  auto& further = std::get<Climb>(next.change);
  if (instance.now) {
    const uint64_t distance = distance_to_turn(instances_.site_of(instance), *instance.now);
    if (distance < climb.distance) {
      further.distance = distance;
      further.has_gained = true;
      next.basis = keep_trial();
    }
  }
  if (++further.step == kClimbSteps && further.has_gained) {
    further.step = 0;
    further.has_gained = false;
  }
  const bool is_hopeless = further.step == 8 && next.basis == 0;
  if (further.step < kClimbSteps && !is_hopeless) agenda_.add_lead(next);
}

void Solver::make(const Sweep& sweep) {
  *trial_.at(sweep.offset) ^= sweep.flipped_bits;
  instances_.arm(instances_[sweep.instance]);
  // The next value does not depend on what this one shows.
  if (sweep.flipped_bits == std::numeric_limits<uint8_t>::max()) return;
  agenda_.add_lead({Sweep{sweep.instance, sweep.offset, sweep.flipped_bits + 1}});
}

// One of several tests in a row, or one round of a loop over a signature, may show no new edge. The
// fuzzer would then throw the input away, so the next comparisons are taken up at once.
void Solver::build_on_success(InstanceId id) {
  ComparisonInstance& instance = instances_[id];
  instance.leads_left = 0;
  instance.is_abandoned = !ended_well_ || instances_.site_of(instance).is_probe();
  if (instance.is_abandoned) return;
  instance.is_next_check = false;
  const ComparisonSite& site = instances_.site_of(instance);
  const bool may_lead_on =
      site.kind == ComparisonKind::kEqual || may_check_sum(site) || instance.parses_number();
  if (instance.before.holds || !may_lead_on || !may_build_on_trial()) return;
  const std::span<uint8_t> before = basis_of(*current_).bytes();
  auto last_changed = static_cast<uint32_t>(std::min(before.size(), trial_.size()) - 1);
  while (last_changed > 0 && before[last_changed] == *trial_.at(last_changed)) --last_changed;
  agenda_.add_lead({LookAhead{id, last_changed}, keep_trial()});
}

// In a batch the trial is gone, so the experiment is made again by itself.
bool Solver::may_build_on_trial() {
  if (batch_.size() > 1) {
    agenda_.add_lead({.change = current_.value().change, .is_repeat = true});
    return false;
  }
  if (current_.value().basis == 0) looks_left_ = kLongestRunOfSuccesses;
  if (looks_left_ == 0) return false;
  --looks_left_;
  return true;
}

void Solver::make(const LookAhead& /*look*/) { tracer_.arm_all_tests(exec::kMostQuota); }

void Solver::learn(const LookAhead& look) {
  constexpr int kRecordsAhead = 6;
  const ComparisonInstance& turned = instances_[look.instance];
  if (turned.parses_number()) return follow_probe();
  int left_to_read = 0;
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    if (seen.site == turned.before.site && nth == turned.occurrence + 1 && !seen.holds &&
        may_check_sum(tracer_.sites()[seen.site])) {
      follow_up_.reset(kept_.bytes(), max_size_);
      follow_up_from_ = look.offset + 1;
    }
    if (seen.site == turned.before.site && nth == turned.occurrence) {
      left_to_read = kRecordsAhead;
    } else if (left_to_read > 0) {
      --left_to_read;
      if (seen.holds || tracer_.sites()[seen.site].kind != ComparisonKind::kEqual) return;
      ComparisonInstance next = ComparisonInstances::describe(seen, nth, bytes);
      next.is_look_up = true;
      if (const auto id = instances_.add(next)) {
        leads_.from_copies_near(*id, text_of(kept_), look.offset, kept_number_);
      }
    }
  });
}

// Wherever the probe's value is compared, that number's text is the handle.
void Solver::follow_probe() {
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    const auto is_probe = [&](Notation notation) {
      const ComparisonSite& site = tracer_.sites()[seen.site];
      return Numeral(site, seen.left, notation).text() == binary::kNumberProbe ||
             Numeral(site, seen.right, notation).text() == binary::kNumberProbe;
    };
    if (bytes != nullptr || !open_.is_open(seen.site) ||
        std::ranges::none_of(kNotations, is_probe)) {
      return;
    }
    if (const auto id = instances_.add(ComparisonInstances::describe(seen, nth, bytes))) {
      instances_[*id].is_look_up = true;
      leads_.from_copies(*id, text_of(kept_), kept_number_);
    }
  });
}

uint32_t Solver::keep_trial() {
  kept_.reset(trial_.bytes(), max_size_);
  kept_number_ = std::max(kept_number_ + 1, 1U);
  return kept_number_;
}

}  // namespace adarare::solver
