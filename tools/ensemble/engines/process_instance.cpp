#include "tools/ensemble/engines/process_instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <utility>

namespace adarare::engines {
namespace {

// A power of two, so that a growing corpus outgrows few instances.
uintmax_t size_to_hold(Files inputs, const Job& job) {
  uintmax_t largest = 8 << 10;
  for (const std::filesystem::path& input : inputs) {
    std::error_code deleted;
    const uintmax_t size = file_size(input, deleted);
    if (!deleted) largest = std::max(largest, size);
  }
  return std::min<uintmax_t>(std::bit_ceil(largest), job.max_len.value_or(mutate::kMaxInputSize));
}

}  // namespace

ProcessInstance::ProcessInstance(std::shared_ptr<const Plan> plan,
                                 const std::filesystem::path& folder)
    : plan_(std::move(plan)),
      folder_(std::filesystem::absolute(folder)),
      collector_(folder_, plan_->description().places),
      log_(folder_ / "log") {}

template <typename Step>
void ProcessInstance::attempt(Step step) {
  try {
    step();
  } catch (const std::exception& problem) {
    tree_.reset();
    state_ = State::kDead;
    problem_ = fmt::format("{} could not run: {}", plan_->description().name, problem.what());
  }
}

void ProcessInstance::start_turn(int core, const std::vector<std::filesystem::path>& imports) {
  if (state_ != State::kParked) return;
  state_ = State::kStarting;
  is_stopping_ = false;
  last_chores_ = Clock::now();
  const bool moves = std::exchange(core_, core) != core;
  attempt([&] {
    if (std::exchange(has_started_, true)) {
      if (moves && tree_) tree_->pin(core);
      resume(imports);
    } else {
      std::filesystem::create_directories(folder_ / "seeds");
      save_places(folder_, plan_->description().places);
      if (plan_->fixes_size()) limits_.max_size = size_to_hold(imports, plan_->job());
      prepare_first_turn(imports);
    }
    if (!tree_) launch();
  });
}

bool ProcessInstance::can_take(const std::vector<std::filesystem::path>& imports) const {
  return !plan_->fixes_size() || size_to_hold(imports, plan_->job()) <= limits_.max_size;
}

void ProcessInstance::stop() {
  if (!is_active() || std::exchange(is_stopping_, true)) return;
  attempt([&] { ask_to_park(); });
}

State ProcessInstance::poll() {
  if (is_active() || (state_ == State::kParked && tree_)) attempt([&] { advance(); });
  return state_;
}

Harvest ProcessInstance::collect() { return collector_.collect(is_active()); }

void ProcessInstance::advance() {
  if (const std::optional<int> status = tree_->status()) {
    if (state_ == State::kParked || !carries_on()) {
      fail(State::kDead, exec::describe_status(*status));
      return;
    }
    // Started again now, a fuzzer that always crashes before the next look would never park.
    if (is_stopping_) {
      tree_.reset();
      log_.limit_size();
      state_ = State::kParked;
    } else {
      launch();
    }
  }
  if (state_ == State::kParked) return;
  state_ = observe();
  const Clock::time_point now = Clock::now();
  const Clock::duration interval =
      std::min<Clock::duration>(std::chrono::seconds(5), plan_->job().patience / 4);
  if (state_ == State::kParked || now - last_chores_ >= interval) do_chores(now);
}

void ProcessInstance::do_chores(Clock::time_point now) {
  log_.limit_size();
  const uint64_t latest = progress();
  // A long gap means that the ensemble itself was held up, perhaps with the whole machine.
  const Clock::duration gap =
      std::min<Clock::duration>(now - std::exchange(last_chores_, now), std::chrono::seconds(10));
  idle_ = std::exchange(progress_, latest) == latest ? idle_ + gap : Clock::duration();
  // afl-fuzz allows a fork server ten timeouts to start.
  if (idle_ <= plan_->job().patience + 10 * plan_->job().timeout) return;
  fail(State::kWedged, fmt::format("made no progress for {:.0f} s, and was killed",
                                   std::chrono::duration<double>(idle_).count()));
}

void ProcessInstance::launch() {
  // honggfuzz, for one, passes its folder on in the sanitizers' options.
  if (plan_->description().suspension != Suspension::kLibrary && !plain_folder_) {
    plain_folder_.emplace(folder_);
  }
  tree_.emplace(plan_->launch(plain_folder_ ? plain_folder_->path() : folder_, core_, limits_));
}

void ProcessInstance::fail(State state, std::string_view what) {
  tree_.reset();
  state_ = state;
  const std::string words = state == State::kDead ? log_.last_words() : "";
  problem_ = fmt::format("{} {}{}. See {}.", plan_->description().name, what,
                         words.empty() ? "" : fmt::format(", after saying \"{}\"", words),
                         log_.path().string());
}

}  // namespace adarare::engines
