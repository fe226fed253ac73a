#include "libadarare/engine/engine.h"

#include <fmt/core.h>

#include <utility>

#include "libadarare/config/search.h"
#include "libadarare/feedback/rarity.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/installation.h"

namespace adarare::engine {
namespace {

// The model loses nothing between checkpoints, since the log is replayed. The search loses at most
// this much, and each checkpoint waits for the disk.
constexpr std::chrono::minutes kCheckpointInterval{1};

// For the search without a controller. About what the arms ask for on average.
constexpr double kUnsteeredTokenPercent = 15;

}  // namespace

Duties::Duties(const config::Settings& settings) {
  const std::string mode = settings.text("AFL_ADARARE_MODE");
  controls = mode != "off" && settings.flag("AFL_BANDIT");
  searches = config::search_is_on(settings);
  steers = mode == "active" && controls;
}

Engine::Engine(Setup setup)
    : folder_(std::move(setup.folder)),
      settings_(std::move(setup.settings)),
      duties_(settings_),
      measures_(settings_.flag("AFL_ADARARE_TELEMETRY")),
      target_(setup.target),
      earlier_(std::move(setup.earlier)),
      sections_(std::move(earlier_.sections)),
      // A resume under a fixed seed must not repeat the same mutants.
      random_(settings_.integer("AFL_ADARARE_SEED") + (earlier_.last_window << 32)),
      sampler_seed_(random_.next()),
      havoc_(std::move(setup.tokens), random_.next()),
      window_({}, std::chrono::milliseconds(settings_.integer("AFL_BANDIT_WINDOW_MS"))) {
  restore_tables();
  if (!duties_.searches) return;
  auto comparisons = std::exchange(setup.program.comparisons, std::nullopt);
  if (comparisons && !comparisons->sites.empty() && settings_.flag("AFL_ADARARE_SOLVER")) {
    tracer_ = std::make_unique<exec::Tracer>(std::move(*comparisons));
  }
  ProgramFacts unaimed = {setup.program.reachability, {}, {}, setup.program.mutator};
  search_ = std::make_unique<Search>(settings_, std::move(setup.program), seeds_, edges_, havoc_,
                                     tracer_.get(), random_.next());
  if (heeds_drought()) search_->add_plateau_stages(settings_, std::move(unaimed));
  if (!duties_.controls) knobs_.token_percent = kUnsteeredTokenPercent;
}

Engine::~Engine() {
  if (has_started()) save_checkpoint();
}

// Every other section counts seeds and edges as the two tables do, so it stands or falls with them.
void Engine::restore_tables() {
  try {
    if (earlier_.target_has_changed) sections_.keep_only(stages::Tuner::kSection);
    seeds_.restore(sections_);
    edges_.restore(sections_);
  } catch (const Error& problem) {
    warn(fmt::format("{}, so coverage is measured anew.", problem.what()));
    sections_.keep_only(stages::Tuner::kSection);
    seeds_.restore(sections_);
  }
}

void Engine::attach(exec::Executor& executor) {
  // A clock that counts executions cannot see what a scan costs, so the gap must not depend on it.
  constexpr double kGapByExecutions = 64;
  executor_ = &executor;
  const bool sees_scans = settings_.text("AFL_ADARARE_CLOCK") != "executions";
  coverage_ = std::make_unique<feedback::Coverage>(edges_);
  rarity_ = std::make_unique<feedback::Rarity>(
      seeds_, edges_, executor,
      feedback::Sampler(sampler_seed_, sees_scans ? 1 : kGapByExecutions));
  // The frontier needs the hit counts even when the controller is not to see them.
  if (measures_ || search_) feedbacks_ = {coverage_.get(), rarity_.get(), &cover_};
}

SeedId Engine::add_seed(const char* file, const exec::Origin& origin) {
  if (const auto known = seeds_.find_file(file)) return *known;
  const SeedId seed = seeds_.add(file);
  if (seeds_[seed].files == 1) seeds_[seed].origin = origin;
  if (has_started()) admit(seed);
  return seed;
}

void Engine::add_find(const char* file, Execution run) {
  exec::Origin& origin = run.input.origin;
  if (origin.is_mutant() && !origin.seed) origin.seed = selected_;
  window_.count_find(origin);
  const SeedId seed = add_seed(file, origin);
  if (run.trace.empty()) return;
  profile(seed, run, window_.signals());
}

void Engine::profile(std::optional<SeedId> seed, const Execution& run, feedback::Signals& signals) {
  for (feedback::Feedback* feedback : feedbacks_) feedback->profile(seed, run, signals);
  if (seed && run.seconds() > 0) {
    std::optional<double>& quickest = seeds_[*seed].seconds;
    quickest = std::min(run.seconds(), quickest.value_or(run.seconds()));
  }
  if (seed && search_ && search_->aim() != nullptr) {
    search_->aim()->add(*seed, run.trace, run.seconds());
  }
}

void Engine::set_disabled(SeedId seed, bool disabled) {
  if (seeds_[seed].disabled && !disabled) admit(seed);
  seeds_[seed].disabled = disabled;
}

// If memory runs out on the way the seed stays disabled, so no part meets one that it has no row
// for.
void Engine::admit(SeedId seed) {
  seeds_[seed].disabled = true;
  for (corpus::Component* component : components_) component->admit(seed);
  seeds_[seed].disabled = false;
}

void Engine::start() {
  components_.assign(feedbacks_.begin(), feedbacks_.end());
  if (search_) std::ranges::copy(search_->components(), std::back_inserter(components_));
  restore_components();
  // The latest to be admitted is calibrated first.
  for (SeedId seed = seeds_.size(); seed-- > 0;) {
    if (seeds_[seed].is_usable()) {
      admit(seed);
    } else {
      disabled_sizes_.set(seeds_[seed].size % disabled_sizes_.size());
    }
  }
  seeds_.refresh_percentile();

  const audit::Epoch epoch = {.version = std::string(product_version()),
                              .host = std::string(executor_->name()),
                              .settings = settings_};
  campaign_.emplace(folder_, target_, std::exchange(earlier_, {}),
                    duties_.controls ? std::optional(epoch) : std::nullopt, random_.next());
  adopt_choice();
  now_ = executor_->now();
  window_.close(now_);
}

// If a part has to start afresh, every seed is calibrated again, which is how that part learns.
void Engine::restore_components() {
  for (corpus::Component* component : components_) {
    bool is_whole = false;
    try {
      is_whole = component->restore(sections_);
    } catch (const Error& problem) {
      warn(fmt::format("{}, so that part starts afresh.", problem.what()));
    }
    if (!is_whole) sections_.erase(stages::Calibration::kSection);
  }
}

void Engine::select(SeedId seed) {
  set_disabled(seed, false);
  selected_ = seed;
}

// afl-fuzz draws its donors from the whole queue. A splice from a seed that crashes or hangs would
// soon do the same, and be saved as a new find.
bool Engine::is_disabled(Bytes donor) const {
  if (!disabled_sizes_[donor.size() % disabled_sizes_.size()]) return false;
  const std::optional<SeedId> seed = seeds_.find_content(hash_bytes(exec::as_text(donor)));
  return seed && seeds_[*seed].disabled;
}

stages::Offer Engine::offer(Bytes donor, size_t max_size) const {
  const mutate::HavocKnobs knobs = {.token_share = knobs_.token_percent / 100,
                                    .stack_factor = knobs_.havoc};
  return {selected_, donor, max_size, knobs, knobs_.strategy};
}

exec::Input Engine::next(Bytes seed, Bytes donor, size_t max_size) {
  const stages::Offer made = offer(is_disabled(donor) ? Bytes() : donor, max_size);
  if (!search_) {
    return {havoc_.mutate(seed, made.donor, max_size, made.knobs), {.maker = exec::kHavoc}};
  }
  if (search_->turn().is_over()) return {};
  makers_arm_ = arm_;
  return search_->next(made, now_);
}

// afl-fuzz offers one donor for each call, and a call now lasts for many batches.
Bytes Engine::draw_donor() {
  const SeedId donor = random_.below(seeds_.size());
  return seeds_[donor].is_usable() ? seeds_.read(donor) : Bytes();
}

bool Engine::fill(exec::Batch& batch, size_t max_size) {
  // One donor for a whole batch would take variety from a short burst's splices.
  constexpr size_t kInputsForEachDonor = 8;
  if (search_->turn().is_over()) return false;
  makers_arm_ = arm_;
  stages::Offer made = offer(draw_donor(), max_size);
  exec::Input input = search_->next(made, now_);
  for (size_t count = 1; !input.bytes.empty(); ++count) {
    batch.add(input);
    if (!batch.has_room()) break;
    if (count % kInputsForEachDonor == 0) made.donor = draw_donor();
    input = search_->next_beside(made);
  }
  return true;
}

bool Engine::afl_is_overdue() const {
  return search_ && search_->turn().afl_is_overdue(knobs_.strategy, window_.length_seconds());
}

bool Engine::executed(Execution run) {
  exec::Origin& origin = run.input.origin;
  if (origin.is_mutant() && !origin.seed) origin.seed = selected_;
  feedback::Signals& signals = window_.signals();
  // Such a run is of an entry of the queue, and shows coverage that no mutant is to be paid for.
  if (!run.trace.empty() && (!origin.is_first_offer() || !origin.is_mutant())) {
    feedback::Signals unpaid;
    const std::optional<SeedId> seed = origin.is_mutant() ? std::nullopt : origin.seed;
    profile(seed, run, unpaid);
  }
  if (!has_started()) return false;
  for (feedback::Feedback* feedback : feedbacks_) feedback->observe(run, signals);
  if (search_) search_->observe(run, knobs_.strategy, signals);
  window_.count(run);
  now_ = run.end;
  if (!window_.is_due(now_)) return false;
  close_window(now_);
  return true;
}

void Engine::close_window(exec::Time now) {
  seeds_.refresh_percentile();
  const uint64_t new_edges = window_.signals().new_edges;
  if (!measures_) window_.signals() = {};
  audit::Row row = {.edges = edges_.covered(), .stages = window_.stages()};
  row.telemetry = window_.close(now);
  const double row_seconds = row.telemetry.time_sec;
  mean_execution_seconds_ = 1 / row.telemetry.throughput();

  exec::Executor::Totals totals = executor_->totals();
  totals.havoc_execs += havoc_.counts().inputs;
  totals.havoc_steps += havoc_.counts().steps;
  totals.token_steps += havoc_.counts().token_steps;
  campaign_->close_window(std::move(row), totals);
  adopt_choice();
  if (heeds_drought()) {
    knobs_.strategy.drought = drought_.measure(new_edges, edges_.covered(), row_seconds);
  }
  if (now < next_checkpoint_) return;
  next_checkpoint_ = now + kCheckpointInterval;
  save_checkpoint();
}

void Engine::adopt_choice() {
  const control::Controller* controller = campaign_->controller();
  if (controller == nullptr) {
    status_ = "off";
    return;
  }
  const control::Choice& choice = controller->state().running;
  status_ = control::arm_name(choice.arm);
  if (choice.effective_arm != choice.arm) status_ += ">" + control::arm_name(choice.effective_arm);
  if (!duties_.steers) {
    status_ += "(shadow)";
    return;
  }
  arm_ = choice.effective_arm;
  const control::Knobs before = std::exchange(knobs_, controller->knobs());
  if (before.favored != knobs_.favored || before.unfuzzed != knobs_.unfuzzed) {
    executor_->reweigh_queue();
  }
}

void Engine::save_checkpoint() noexcept {
  campaign_->save_checkpoint([&] {
    Sections sections = sections_;
    seeds_.save(sections);
    edges_.save(sections);
    for (const corpus::Component* component : components_) component->save(sections);
    return sections;
  });
}

// afl-fuzz's own `src` is the seed whose turn it is, which the search need not have used.
std::string Engine::describe(const exec::Origin& origin) const {
  std::string text = makers_arm_ ? fmt::format("arm:{},", control::arm_name(*makers_arm_)) : "";
  text += fmt::format("op:search-{}", search_->method(origin.maker));
  const std::string name =
      std::filesystem::path(seeds_[origin.seed.value_or(selected_)].file).filename();
  if (name.starts_with("id:")) text += ",from:" + name.substr(3, name.find(',') - 3);
  return text;
}

double Engine::relative_rarity(SeedId seed) const {
  return measures_ ? seeds_.relative_rarity(seed) : 0;
}

}  // namespace adarare::engine
