#include "libadarare/afl/session.h"

#include <algorithm>
#include <utility>

#include "libadarare/afl/cmplog_swap.h"
#include "libadarare/afl/stock_host.h"
#include "libadarare/support/hash.h"

namespace adarare::afl {

Session::Session(Invocation invocation, engine::Setup setup, const Attribution& attribution)
    : invocation_(std::move(invocation)),
      attribution_(attribution),
      engine_(std::move(setup)),
      host_(std::make_unique<StockHost>(invocation_.folder, engine_)),
      batches_(invocation_, engine_),
      sanitizers_(invocation_, engine_),
      random_(~engine_.settings().integer("AFL_ADARARE_SEED")),
      steers_tokens_(engine_.duties().steers &&
                     engine_.settings().flag("AFL_ADARARE_DICT_ENABLE")) {
  engine_.attach(*host_);
}

void Session::attach(const adarare_host& afl) {
  auto patched = std::make_unique<PatchedHost>(afl, invocation_, engine_);
  engine_.attach(*patched);
  patched_ = patched.get();
  host_ = std::move(patched);
}

void Session::queue_new_entry(const char* file) {
  // Initial seeds are announced before they have run. Newer releases also announce them once under
  // the name that they have in the input folder.
  if (engine_.has_started()) {
    engine_.add_find(file, host_->last_find());
    sanitizers_.add_find(file);
  } else if (std::filesystem::path(file).parent_path() == invocation_.folder / "queue") {
    engine_.add_seed(file);
  }
}

bool Session::queue_get(const char* file) { return select(file) && accepts_selected(); }

// The end of a run may close a window, whose count of crashes is to have no find twice.
void Session::finish_last_run() {
  sanitizers_.settle_find();
  host_->between_runs();
}

// Returns false for a seed that failed in the dry run. afl-fuzz disables those, but 4.04c still
// picks one now and then.
bool Session::select(const char* file) {
  finish_last_run();
  turn_started_ = false;
  const SeedId seed = engine_.add_seed(file);
  if (!engine_.has_started()) start();
  sanitizers_.work();
  if (host_->failed_in_dry_run(seed)) return false;
  engine_.select(seed);
  selected_at_ = host_->now();
  return true;
}

// By now afl-fuzz has loaded every mutator.
void Session::start() {
  const bool has_rival = invocation_.custom_mutators_only && another_mutator_makes_inputs();
  is_only_stage_ = invocation_.custom_mutators_only && !has_rival;
  makes_inputs_ = engine_.duties().mutates() &&
                  (!has_rival || engine_.settings().flag("AFL_ADARARE_BESIDE_MUTATOR"));
  // afl-fuzz would hand a dropped input to the next mutator as an empty one.
  may_cut_afl_short_ = !has_another_mutator();
  if (engine_.duties().mutates() && !makes_inputs_) {
    engine::warn(
        "AFL_CUSTOM_MUTATOR_ONLY is set, so only the other mutator makes inputs. Set "
        "AFL_ADARARE_BESIDE_MUTATOR=1 to add ours.");
  }
  host_->dry_run_ended();
  engine_.start();
  sanitizers_.start(*host_);
  if (makes_inputs_ && engine_.search() != nullptr) batches_.start(*host_);
  if (const auto warning = detect_cmplog_swap(invocation_)) engine::warn(*warning);
}

// With no stage of ours to lengthen, the queue knob can reach a stock host only by refusing seeds.
// A refusal marks the entry as fuzzed, so only one that has been is ever refused.
bool Session::accepts_selected() {
  // Refusing too often would leave afl-fuzz spinning.
  constexpr double kLeastChance = 0.1;
  if (makes_inputs_ || patched_ != nullptr || !engine_.duties().steers ||
      !engine_.seeds()[engine_.selected()].fuzzed) {
    return true;
  }
  const control::Knobs& knobs = engine_.knobs();
  const double greatest = std::max(1.0, knobs.favored) * std::max(1.0, knobs.unfuzzed);
  return random_.chance(std::max(host_->unapplied_pick_factor() / greatest, kLeastChance));
}

uint32_t Session::fuzz_count(Bytes seed) {
  // afl-fuzz asks again in each round of its splice stage, with an input that is not the seed.
  if (!engine_.has_started() || std::exchange(turn_started_, true)) return 0;
  host_->between_runs();
  uint32_t inputs = 0;
  if (makes_inputs_ && engine_.search() != nullptr) {
    inputs =
        batches_.start_turn(engine_.search()->start_turn(engine_.knobs().strategy, is_only_stage_));
  } else if (makes_inputs_ && !host_->havoc_is_steered()) {
    inputs = plain_stage_length();
  }
  engine_.seeds().start_turn(engine_.selected(), seed);
  has_own_stage_ = inputs > 0;
  return inputs + sanitizers_.finds_waiting();
}

exec::Input Session::fuzz(Bytes seed, Bytes donor, size_t max_size) {
  finish_last_run();
  sanitizers_.work();
  if (const std::optional<exec::Input> find = sanitizers_.next_find(max_size)) return *find;
  if (!has_own_stage_) return {};
  if (const std::optional<exec::Input> input = batches_.next()) return *input;
  return engine_.next(seed, donor, max_size);
}

const char* Session::describe() {
  if (const std::string* label = sanitizers_.label()) return label->c_str();
  if (engine_.search() == nullptr || attribution_.origin().maker == exec::kAfl) {
    return Steering::describe();
  }
  description_ = engine_.describe(attribution_.origin());
  return description_.c_str();
}

// Nothing is lost with the random stages, which follow ours. A seed gets those that come before
// ours only once, so they are cut only where they would keep batches waiting: to trim 1 MB of a
// slow format takes minutes. CmpLog was asked for by name, and always finishes.
bool Session::afl_is_overdue() const {
  constexpr std::chrono::seconds kLongestWaitForBatches{2};
  if (turn_started_) return engine_.afl_is_overdue();
  return batches_.are_on() && !invocation_.cmplog &&
         host_->now() - selected_at_ > kLongestWaitForBatches;
}

// The input that ran last is never dropped, as afl-fuzz runs it again to calibrate a find, confirm
// a hang or try a sanitizer.
bool Session::cuts_short(Bytes bytes, const exec::Origin& origin) {
  if (!may_cut_afl_short_ || origin.maker != exec::kAfl || origin.is_foreign() ||
      !afl_is_overdue()) {
    last_to_run_.reset();
    is_cutting_ = false;
    return false;
  }
  // The deterministic stage of a large seed has millions of inputs to drop, too many to hash.
  if (is_cutting_ && !turn_started_) return true;
  const uint64_t content = hash_bytes(exec::as_text(bytes));
  if (!last_to_run_) last_to_run_ = content;
  return is_cutting_ = content != last_to_run_;
}

bool Session::post_process(Bytes bytes, const exec::Input& input) {
  if (cuts_short(bytes, input.origin)) {
    host_->between_runs();
    return false;
  }
  host_->before_run(bytes, input);
  sanitizers_.before_run(bytes, input.origin);
  const bool is_ours = input.origin.maker != exec::kAfl && input.origin.is_first_offer();
  if (engine_.has_started() && !is_ours) ++afl_executions_;
  return true;
}

double Session::energy(const adarare_seed& seed) {
  if (!select(seed.file)) return 1;
  patched_->start_turn(seed);
  return selected_energy();
}

void Session::havoc(adarare_havoc& plan) {
  if (engine_.duties().steers) {
    plan.steps = std::max<uint32_t>(1, random_.round(plan.steps * engine_.knobs().havoc));
  }
  if (steers_tokens_) plan.token_share = engine_.knobs().token_percent / 100;
}

uint64_t Session::take_executions() {
  return batches_.executions() - std::exchange(executions_taken_, batches_.executions());
}

uint32_t Session::plain_stage_length() {
  constexpr double kLongest = 1 << 20;
  if (!invocation_.custom_mutators_only) stage_length_.start_turn(afl_executions_);
  const std::chrono::duration<double> execution_time(engine_.mean_execution_seconds());
  const double inputs = stage_length_.inputs(execution_time) * selected_energy();
  return static_cast<uint32_t>(random_.round(std::clamp(inputs, 1.0, kLongest)));
}

double Session::selected_energy() {
  return engine_.knobs().energy_factor(engine_.relative_rarity(engine_.selected())) *
         host_->unapplied_pick_factor();
}

}  // namespace adarare::afl
