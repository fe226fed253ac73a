#include "libadarare/search/search.h"

#include <algorithm>
#include <utility>

namespace adarare::search {
namespace {

constexpr uint32_t kBurstInputs = 32;
constexpr double kActivityMemory = 64;
// The solver leaves much to chance, so when it has no new seed it now and then takes an old one.
constexpr uint32_t kBurstsBeforeSolvingAgain = 32;

}  // namespace

Search::Search(Mechanisms mechanisms, mutate::Havoc& havoc, const coverage::EdgeHistory& history,
               uint64_t random_seed)
    : follows_frontier_(mechanisms.frontier),
      knows_text_(mechanisms.text),
      focuses_(mechanisms.focus),
      havoc_(havoc),
      history_(history),
      random_(random_seed),
      frontier_(std::move(mechanisms.prospects)),
      tuner_(mechanisms.tuner),
      activities_(kActivityMemory) {
  if (mechanisms.comparisons) {
    comparisons_ =
        std::make_unique<Comparisons>(std::move(*mechanisms.comparisons), random_.next());
  }
}

void Search::add(std::string file, const Birth& birth) {
  if (comparisons_) comparisons_->goals.fit_seeds(corpus_.size() + 1);
  births_.resize(corpus_.size());
  births_.push_back(birth);
  corpus_.add(std::move(file));
}

std::span<uint8_t> Search::next(const Offer& offer, Time now) {
  executed({}, now);  // another mutator may have dropped the last input
  run_started_ = now;
  if (surveyed_ < corpus_.size()) {
    last_maker_ = {};
    last_seed_ = surveyed_;
    return start_survey(offer.max_size);
  }
  if (burst_.inputs_left == 0) start_burst(offer, now);
  last_maker_ = burst_.maker;
  last_seed_ = burst_.seed;
  return last_maker_.activity == kSolving ? comparisons_->solver.next() : mutate(offer);
}

std::optional<SeedId> Search::executed(exec::Trace trace, Time now) {
  if (!run_started_) return std::nullopt;
  const double seconds = std::chrono::duration<double>(now - *run_started_).count();
  run_started_.reset();
  observe(trace, seconds);
  return last_seed_;
}

Origin Search::origin() const {
  static constexpr std::array<std::string_view, mutate::kGroupCount> kGroups = {
      "mixed", "values", "blocks", "splices", "tokens", "text"};
  static constexpr std::array<std::string_view, 3> kActivities = {"", "solver", "survey"};
  return {last_maker_.activity == kHavoc ? kGroups.at(static_cast<size_t>(last_maker_.recipe.group))
                                         : kActivities.at(last_maker_.activity),
          corpus_[last_seed_].file};
}

void Search::observe(exec::Trace trace, double seconds) {
  switch (last_maker_.activity) {
    case kSurveying:
      return finish_survey(trace, seconds);
    case kSolving:
      comparisons_->solver.observe();
      comparisons_->tracer.reset();
      account(seconds);
      if (comparisons_->solver.done()) burst_.inputs_left = 0;
      return;
    case kHavoc:
      return account(seconds);
  }
}

// Each seed is run once more, to see its edges and comparisons whoever found it.
std::span<uint8_t> Search::start_survey(size_t max_size) {
  input_.reset(corpus_.read(surveyed_), max_size);
  if (const std::optional<SeedId> parent = births_[surveyed_].parent) {
    corpus_[surveyed_].focus = Focus(input_.bytes(), corpus_.read(*parent), random_);
  }
  if (comparisons_) comparisons_->tracer.arm_each(comparisons_->goals.quotas());
  return input_.bytes();
}

void Search::finish_survey(exec::Trace trace, double seconds) {
  constexpr double kBytesThatComeFree = 32;
  // The run may only have been dropped, or have timed out by bad luck.
  is_second_survey_ = trace.empty() && !is_second_survey_;
  const SeedId seed = is_second_survey_ ? surveyed_ : surveyed_++;
  // One run is a noisy measure, so time counts only where it stands out.
  const double cost = (kBytesThatComeFree + static_cast<double>(corpus_[seed].size)) *
                      (seconds + 2 * usual_seconds());
  if (comparisons_) {
    Goals& goals = comparisons_->goals;
    comparisons_->tracer.for_each([&](const Comparison& seen, uint32_t, const void*) {
      goals.note(seen);
      goals.offer(seen, seed, cost);
    });
    comparisons_->tracer.reset();
  }
  if (!trace.empty()) reward(births_[seed].maker, frontier_.add(seed, trace, cost, random_));
}

// New code is the aim. A new context or a new count of a loop is at best a step towards it.
void Search::reward(const Maker& maker, Novelty novelty) {
  if (maker.activity != kHavoc && maker.activity != kSolving) return;
  const double finds = novelty.code > 0 ? 1 : novelty.contexts > 0 ? 0.15 : 0.05;
  activities_.earn(maker.activity, finds);
  if (maker.activity == kHavoc) tuner_.earn(maker.recipe, finds);
}

void Search::start_burst(const Offer& offer, Time now) {
  // A seed whose mutants are slow, or time out, does not get more time for that.
  burst_ = {.inputs_left = kBurstInputs, .seconds_left = 4 * kBurstInputs * usual_seconds()};
  if (follows_frontier_) refresh_frontier_if_due(now);
  const bool can_solve =
      comparisons_ && (!comparisons_->solver.done() || comparisons_->goals.has_seed() ||
                       ++bursts_without_solving_ >= kBurstsBeforeSolvingAgain);
  const bool solves =
      can_solve && activities_.pick(random_, [](size_t) { return true; }) == kSolving;
  solves ? start_solving(offer) : start_havoc(offer);
}

void Search::start_solving(const Offer& offer) {
  bursts_without_solving_ = 0;
  if (comparisons_->solver.done()) {
    const std::optional<Frontier::Pick> pick = frontier_.pick(random_);
    solved_seed_ = comparisons_->goals.take_seed().value_or(pick ? pick->seed : offer.seed);
    comparisons_->solver.start(corpus_.read(solved_seed_), offer.max_size);
  }
  burst_.seed = solved_seed_;
  burst_.maker.activity = kSolving;
}

void Search::start_havoc(const Offer& offer) {
  const std::optional<Frontier::Pick> pick = frontier_.pick(random_);
  burst_.seed = pick ? pick->seed : offer.seed;
  if (pick) burst_.edge = pick->edge;
  // Only the focus of the seed that found the edge has to do with it.
  const SeedId finder = pick ? pick->first : offer.seed;
  const size_t reach = focuses_ && !corpus_[finder].focus.empty() ? tuner_.pick_reach(random_) : 0;
  if (reach != 0) burst_.seed = finder;
  parent_.reset(corpus_.read(burst_.seed), offer.max_size);
  const bool is_text = mutate::looks_like_text(parent_.bytes());
  burst_.maker = {kHavoc, tuner_.pick(random_, knows_text_ && is_text, reach)};
}

void Search::refresh_frontier_if_due(Time now) {
  if (now < next_refresh_) return;
  frontier_.refresh(history_, corpus_, usual_seconds());
  next_refresh_ = now + frontier_.refresh_interval();
}

std::span<uint8_t> Search::mutate(const Offer& offer) {
  const Tuner::Choice& choice = burst_.maker.recipe;
  const uint64_t depth = random_.round(choice.draw_depth(random_) * offer.knobs.stack_factor);
  const mutate::Recipe recipe = {choice.group, std::max<uint32_t>(1, depth),
                                 offer.knobs.token_share};
  if (choice.reach == 0) return havoc_.follow(recipe, parent_.bytes(), offer.donor, offer.max_size);
  input_.reset(parent_.bytes(), offer.max_size);
  const Range part =
      corpus_[burst_.seed].focus.pick(random_, Tuner::kReaches.at(choice.reach), input_.size());
  const Bytes changed = havoc_.follow(recipe, input_.bytes().subspan(part.offset, part.length),
                                      offer.donor, part.length + input_.room());
  std::ranges::copy(changed, input_.replace(part.offset, part.length, changed.size()));
  return input_.bytes();
}

void Search::account(double seconds) {
  activities_.spend(burst_.maker.activity, seconds);
  burst_.seconds_left -= seconds;
  burst_.inputs_left = burst_.seconds_left > 0 ? burst_.inputs_left - 1 : 0;
  if (burst_.maker.activity != kHavoc) return;

  ++havoc_inputs_;
  havoc_seconds_ += seconds;
  tuner_.spend(burst_.maker.recipe, seconds);
  ++corpus_[burst_.seed].mutants;
  corpus_[burst_.seed].seconds += seconds;
  if (burst_.edge) frontier_.charge(*burst_.edge, seconds / usual_seconds());
}

double Search::usual_seconds() const {
  constexpr double kFirstGuess = 1e-4;
  return (havoc_seconds_ + kFirstGuess) / static_cast<double>(havoc_inputs_ + 1);
}

}  // namespace adarare::search
