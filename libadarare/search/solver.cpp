#include "libadarare/search/solver.h"

#include <algorithm>
#include <limits>

namespace adarare::search {
namespace {

constexpr uint32_t kMostExperiments = 4096;
constexpr double kScramblesForEachPromise = 192;
constexpr double kMostScrambles = 768;
constexpr uint32_t kLongestRunOfSuccesses = 24;
constexpr uint32_t kClimbSteps = 24;

std::string_view text_of(mutate::Mutant& input) {
  return {reinterpret_cast<const char*>(input.at(0)), input.size()};
}

}  // namespace

Solver::Solver(Tracer& tracer, Goals& goals, uint64_t random_seed)
    : tracer_(tracer),
      goals_(goals),
      random_(random_seed),
      targets_(tracer, goals),
      leads_(targets_, goals, agenda_) {}

void Solver::start(std::span<const uint8_t> seed, size_t max_size) {
  max_size_ = max_size;
  seed_.reset(seed, max_size);
  agenda_.clear();
  current_.reset();
  done_ = false;
}

std::span<uint8_t> Solver::next() {
  trial_.reset((current_ ? basis_of(*current_) : seed_).bytes(), max_size_);
  if (current_) {
    std::visit([&](const auto& change) { make(change); }, current_->change);
  } else {
    tracer_.arm_each(goals_.quotas());
  }
  return trial_.bytes();
}

void Solver::observe() {
  if (current_) {
    targets_.read();
    std::visit([&](const auto& change) { learn(change); }, current_->change);
  } else {
    plan();
  }
  take_experiment();
}

void Solver::plan() {
  targets_.choose(random_);
  experiments_left_ = kMostExperiments;
  scrambles_left_ =
      random_.round(std::min(kScramblesForEachPromise * targets_.promise(), kMostScrambles));
  agenda_.add_long_shot({Scramble{0, static_cast<uint32_t>(seed_.size())}});
  for (size_t id = 0; id < targets_.size(); ++id) leads_.from_copies(id, text_of(seed_));
}

void Solver::take_experiment() {
  do {
    current_ = agenda_.take();
  } while (current_ && !is_worth_making(*current_));
  done_ = !current_ || experiments_left_-- == 0;
}

bool Solver::is_worth_making(const Experiment& experiment) {
  if (experiment.basis != 0 && experiment.basis != kept_number_) return false;
  const size_t size = basis_of(experiment).size();
  if (const auto* pull = std::get_if<Pull>(&experiment.change)) {
    const Target& target = targets_[pull->target];
    return pull->lever.offset < size && is_wanted(pull->target) &&
           (targets_.site_of(target).kind == ComparisonKind::kSwitch ||
            amount_to_pull(*pull, targets_.site_of(target), target.before) != 0);
  }
  if (const auto* change = std::get_if<Substitute>(&experiment.change)) {
    return is_wanted(change->target);
  }
  if (const auto* climb = std::get_if<Climb>(&experiment.change)) return is_wanted(climb->target);
  if (const auto* sweep = std::get_if<Sweep>(&experiment.change)) return is_wanted(sweep->target);
  if (std::holds_alternative<LookAhead>(experiment.change)) return true;

  bool is_any_sought = false;
  for (size_t id = 0; id < targets_.size() && !is_any_sought; ++id) {
    is_any_sought = targets_.is_sought(targets_[id]);
  }
  return is_any_sought && scrambles_left_ > 0;
}

bool Solver::is_wanted(TargetId id) {
  const Target& target = targets_[id];
  return target.is_look_up ? target.leads_left > 0 : goals_.is_open(target.before.site);
}

void Solver::make(const Scramble& scramble) {
  --scrambles_left_;
  for (uint8_t& byte : trial_.bytes().subspan(scramble.offset, scramble.length)) {
    byte ^= scramble.gently ? 1 : 1 + random_.below(255);
  }
  for (size_t id = 0; id < targets_.size(); ++id) {
    if (targets_.is_sought(targets_[id])) targets_.arm(targets_[id]);
  }
}

void Solver::learn(const Scramble& scramble) {
  bool any_moved = false;
  bool any_lost = false;
  for (size_t id = 0; id < targets_.size(); ++id) {
    const Target& target = targets_[id];
    if (!targets_.is_sought(target)) continue;
    any_lost = any_lost || !target.now;
    if (!target.has_moved()) continue;
    any_moved = true;
    if (scramble.length > 1) continue;
    // Another mutator's post-processing may have put the byte back.
    const int step = *trial_.at(scramble.offset) - *seed_.at(scramble.offset);
    if (step != 0) leads_.from_sway(id, scramble.offset, step);
  }
  if (scramble.length > 1) {
    if (any_moved || any_lost) split(scramble, any_moved);
  } else if (any_lost && !scramble.gently) {
    agenda_.add_long_shot({Scramble{scramble.offset, 1, true}});
  }
}

// A range that only cuts the run short may still hide an operand behind what it broke.
void Solver::split(const Scramble& scramble, bool is_lead) {
  const uint32_t half = scramble.length / 2;
  std::array parts = {Scramble{scramble.offset, half},
                      Scramble{scramble.offset + half, scramble.length - half}};
  if (random_.chance(0.5)) std::swap(parts[0], parts[1]);
  for (const Scramble& part : parts) {
    is_lead ? agenda_.add_lead({part}) : agenda_.add_long_shot({part});
  }
}

void Solver::make(const Pull& pull) {
  const Target& target = targets_[pull.target];
  const ComparisonSite& site = targets_.site_of(target);
  carried_ = add_at(trial_, pull.lever, site.width, amount_to_pull(pull, site, target.before));
  targets_.arm(target);
}

void Solver::learn(const Pull& pull) {
  const Target& target = targets_[pull.target];
  const ComparisonSite& site = targets_.site_of(target);
  const bool is_switch = site.kind == ComparisonKind::kSwitch;
  const bool worked = is_switch ? target.now && target.now->left == site.cases[pull.case_index]
                                : targets_.has_turned(target);
  Pull again = pull;
  if (!worked && carried_ && !pull.lever.order_is_known && pull.lever.order == ByteOrder::kLittle) {
    again.lever.order = ByteOrder::kBig;
    agenda_.add_lead({again, current_->basis});
    return;
  }
  if (!is_switch) {
    if (worked) build_on_success(pull.target);
    return;
  }

  // A lever that has worked once is the right one, and some cases are just out of its reach.
  constexpr uint32_t kMissesOfAProvenLever = 16;
  again.misses_left = worked ? kMissesOfAProvenLever : pull.misses_left - 1;
  again.lever.order_is_known = pull.lever.order_is_known || (worked && carried_);
  if (!again.lever.order_is_known) again.lever.order = ByteOrder::kLittle;
  if (worked) targets_[pull.target].leads_left = 0;
  const std::optional<uint32_t> next_case = leads_.open_case(target, pull.case_index + 1);
  if (!next_case || again.misses_left == 0) return;
  again.case_index = *next_case;
  agenda_.add_lead({again, current_->basis});
}

void Solver::make(const Substitute& change) {
  const Target& target = targets_[change.target];
  substitute(trial_, change, target, targets_.site_of(target));
  targets_.arm(target);
}

void Solver::learn(const Substitute& change) {
  Target& target = targets_[change.target];
  if (targets_.has_turned(target)) return build_on_success(change.target);
  // An operand is recorded beyond the end of a page only once the two sides match up to there.
  const Side wanted = opposite(change.found);
  if (!target.now ||
      operand(target.bytes_now, wanted).size() <= operand(target.bytes, wanted).size()) {
    return;
  }
  target.bytes = target.bytes_now;
  agenda_.add_lead({change, current_->basis});
}

// The byte itself, then the one after and the one before; each from its highest bit.
void Solver::make(const Climb& climb) {
  constexpr std::array<int, 3> kNeighbours = {0, 1, -1};
  const size_t offset = size_t{climb.offset} + kNeighbours.at(climb.step / 8);
  if (offset < trial_.size()) *trial_.at(offset) ^= 0x80 >> (climb.step % 8);
  targets_.arm(targets_[climb.target]);
}

void Solver::learn(const Climb& climb) {
  const Target& target = targets_[climb.target];
  if (targets_.has_turned(target)) return build_on_success(climb.target);

  Experiment next = {climb, current_->basis};
  auto& further = std::get<Climb>(next.change);
  if (target.now) {
    const uint64_t distance = distance_to_turn(targets_.site_of(target), *target.now);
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
  targets_.arm(targets_[sweep.target]);
}

void Solver::learn(const Sweep& sweep) {
  if (sweep.flipped_bits == std::numeric_limits<uint8_t>::max()) return;
  agenda_.add_lead({Sweep{sweep.target, sweep.offset, sweep.flipped_bits + 1}});
}

// One of several tests in a row, or one round of a loop over a signature, may show no new edge. The
// fuzzer would then throw the input away, so the next comparisons are taken up at once.
void Solver::build_on_success(TargetId id) {
  Target& target = targets_[id];
  target.leads_left = 0;
  if (target.before.holds || targets_.site_of(target).kind != ComparisonKind::kEqual) return;
  if (current_->basis == 0) looks_left_ = kLongestRunOfSuccesses;
  if (looks_left_ == 0) return;
  --looks_left_;
  const std::span<uint8_t> before = basis_of(*current_).bytes();
  auto last_changed = static_cast<uint32_t>(std::min(before.size(), trial_.size()) - 1);
  while (last_changed > 0 && before[last_changed] == *trial_.at(last_changed)) --last_changed;
  agenda_.add_lead({LookAhead{id, last_changed}, keep_trial()});
}

void Solver::make(const LookAhead& /*look*/) { tracer_.arm_all(std::numeric_limits<Quota>::max()); }

void Solver::learn(const LookAhead& look) {
  constexpr int kRecordsAhead = 6;
  const Target& turned = targets_[look.target];
  int left_to_read = 0;
  tracer_.for_each([&](const Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
    if (seen.site == turned.before.site && nth == turned.occurrence) {
      left_to_read = kRecordsAhead;
    } else if (left_to_read > 0) {
      --left_to_read;
      if (seen.holds || tracer_.sites()[seen.site].kind != ComparisonKind::kEqual) return;
      Target next = Targets::describe(seen, nth, bytes);
      next.is_look_up = true;
      if (const auto id = targets_.add(next)) {
        leads_.from_copies_near(*id, text_of(kept_), look.offset, kept_number_);
      }
    }
  });
}

uint32_t Solver::keep_trial() {
  kept_.reset(trial_.bytes(), max_size_);
  kept_number_ = std::max(kept_number_ + 1, 1U);
  return kept_number_;
}

}  // namespace adarare::search
