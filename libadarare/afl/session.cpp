#include "libadarare/afl/session.h"

#include <algorithm>
#include <utility>

#include "libadarare/afl/cmplog_swap.h"
#include "libadarare/afl/messages.h"
#include "libadarare/afl/stock_host.h"
#include "libadarare/support/installation.h"

namespace adarare::afl {

Session::Session(Instance instance, config::Settings settings, mutate::Dictionary tokens,
                 std::optional<search::Mechanisms> mechanisms, uint64_t target_hash,
                 audit::Inheritance earlier)
    : instance_(std::move(instance)),
      settings_(std::move(settings)),
      steers_(settings_.text("AFL_ADARARE_MODE") == "active"),
      steers_tokens_(steers_ && settings_.flag("AFL_ADARARE_DICT_ENABLE")),
      target_hash_(target_hash),
      earlier_(std::move(earlier)),
      // A resume under a fixed seed must not repeat the same mutants.
      random_(settings_.integer("AFL_ADARARE_SEED") + (earlier_.last_window << 32)),
      meter_(std::move(earlier_.coverage),
             std::chrono::milliseconds(settings_.integer("AFL_BANDIT_WINDOW_MS")),
             settings_.flag("AFL_ADARARE_TELEMETRY"), random_.next()),
      havoc_(std::move(tokens), random_.next()),
      host_(std::make_unique<StockHost>(instance_.folder, meter_,
                                        static_cast<ExecutionSink&>(*this))) {
  if (mechanisms) {
    search_ = std::make_unique<SearchStage>(std::move(*mechanisms),
                                            settings_.real("AFL_ADARARE_SEARCH") / 100, havoc_,
                                            meter_, random_.next());
  }
}

Session::~Session() {
  if (campaign_) campaign_->save_checkpoint();
}

void Session::queue_new_entry(const char* file) {
  // Initial seeds are announced before they have run. Newer releases also announce them once under
  // the name that they have in the input folder.
  if (campaign_) {
    host_->queued(seed_named(file));
  } else if (std::filesystem::path(file).parent_path() == instance_.folder / "queue") {
    seed_named(file);
  }
}

void Session::queue_get(const char* file) {
  host_->between_runs();
  turn_started_ = false;
  meter_.select(seed_named(file));
  if (!campaign_) start_campaign();
}

uint32_t Session::fuzz_count(Bytes seed) {
  // afl-fuzz asks again in each round of its splice stage, with an input that is not the seed.
  if (!campaign_ || std::exchange(turn_started_, true)) return 0;
  uint32_t inputs = 0;
  if (search_) {
    inputs = search_->start_turn(instance_.custom_mutators_only && !instance_.has_other_mutators);
  } else if (steers_ && !host_->havoc_is_steered()) {
    inputs = own_stage_length();
  }
  meter_.observer().start_turn(meter_.selected(), as_text(seed));
  return inputs;
}

std::span<uint8_t> Session::fuzz(Bytes seed, Bytes donor, size_t max_size) {
  const mutate::HavocKnobs knobs = {.token_share = knobs_.token_percent / 100,
                                    .stack_factor = knobs_.havoc};
  if (!search_) return havoc_.mutate(seed, donor, max_size, knobs);
  host_->between_runs();
  return search_->next({meter_.selected(), donor, max_size, knobs});
}

bool Session::post_process(Bytes input) {
  host_->before_run(input, false);
  if (search_) search_->before_run();
  return true;
}

void Session::before_import(Bytes input) {
  host_->before_run(input, true);
  if (search_) search_->before_import();
}

void Session::attach(const adarare_host& afl) {
  auto patched = std::make_unique<PatchedHost>(afl, instance_.custom_mutators_only, meter_,
                                               static_cast<ExecutionSink&>(*this));
  patched_ = patched.get();
  host_ = std::move(patched);
}

double Session::energy(const adarare_seed& seed) {
  queue_get(seed.file);
  patched_->set_selected_flags(seed.flags);
  return selected_energy();
}

void Session::havoc(adarare_havoc& plan) {
  if (steers_) {
    plan.steps = std::max<uint32_t>(1, random_.round(plan.steps * knobs_.havoc));
  }
  if (steers_tokens_) plan.token_share = knobs_.token_percent / 100;
}

void Session::comparisons(std::span<const adarare_comparison> sites) {
  for (const adarare_comparison& site : sites) {
    meter_.note_comparison(site.site, site.distance, site.matched_bytes);
  }
  meter_.finish_comparisons();
}

void Session::executed(exec::Trace trace, bool timed_out, Clock::time_point now) {
  const auto parent = search_ ? search_->executed(trace, now) : std::nullopt;
  if (!meter_.note_execution(trace, timed_out, now, parent)) return;
  adarare_totals totals = host_->totals();
  totals.havoc_execs += havoc_.counts().inputs;
  totals.havoc_steps += havoc_.counts().steps;
  totals.token_steps += havoc_.counts().token_steps;
  campaign_->close_window(now, totals);
  adopt_choice();
}

coverage::SeedId Session::seed_named(const char* file) {
  const coverage::SeedId seed = meter_.seed_named(file);
  if (search_) search_->note_seed(seed, file);
  return seed;
}

void Session::start_campaign() {
  const audit::Epoch epoch = {.version = std::string(product_version()),
                              .host = std::string(host_->name()),
                              .settings = settings_};
  campaign_.emplace(instance_.folder, target_hash_, earlier_, epoch, random_.next(), meter_);
  earlier_ = {};
  host_->dry_run_ended();
  adopt_choice();
  meter_.start(meter_.now());
  if (const auto warning = detect_cmplog_swap(instance_)) warn(*warning);
}

void Session::adopt_choice() {
  const control::Choice& choice = campaign_->controller().state().running;
  status_ = control::arm_name(choice.arm);
  if (choice.effective_arm != choice.arm) status_ += ">" + control::arm_name(choice.effective_arm);
  if (!steers_) {
    status_ += "(shadow)";
    return;
  }
  const control::Knobs before = std::exchange(knobs_, campaign_->controller().knobs());
  if (before.favored != knobs_.favored || before.unfuzzed != knobs_.unfuzzed) {
    host_->pick_factors_changed();
  }
}

uint32_t Session::own_stage_length() {
  constexpr double kLongest = 1 << 20;
  if (!instance_.custom_mutators_only) {
    stage_length_.start_turn(meter_.executions() - havoc_.counts().inputs);
  }
  const double inputs = stage_length_.inputs(meter_.mean_execution_time()) * selected_energy();
  return static_cast<uint32_t>(random_.round(std::clamp(inputs, 1.0, kLongest)));
}

double Session::selected_energy() {
  const double z = meter_.observer().seeds().relative_rarity(meter_.selected());
  return knobs_.energy_factor(z) * host_->unapplied_pick_factor(knobs_);
}

}  // namespace adarare::afl
