#include "libadarare/afl/batches.h"

#include <fmt/core.h>

#include <utility>

#include "libadarare/afl/screen.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"

namespace adarare::afl {

Batches::Batches(const Invocation& invocation, engine::Engine& engine)
    : invocation_(invocation), engine_(engine) {
  if (engine.duties().searches && engine.settings().flag("AFL_ADARARE_BATCH")) tether_target();
}

Batches::~Batches() { publish(); }

void Batches::start(Host& host) {
  try {
    tally_ = audit::read_batch_tally(invocation_.folder).value_or(audit::BatchTally());
  } catch (const Error& problem) {
    engine::warn(fmt::format("{} Executions in batches are counted from 0.", problem.what()));
    tally_.emplace();
  }
  tally_->state = "AFL_ADARARE_BATCH is 0";
  if (!engine_.settings().flag("AFL_ADARARE_BATCH")) return publish();

  tether_shared_memory();
  host_counts_ = host.counts_batches();
  try {
    if (engine_.settings().text("AFL_ADARARE_CLOCK") == "executions") {
      throw Error("a run whose clock counts executions is meant to repeat");
    }
    loop_ = std::make_unique<BatchLoop>(plan_batches(invocation_, host_counts_), engine_, host,
                                        started_);
  } catch (const Error& cause) {
    return fall_back(cause.what());
  }
  host.on_handover = [this](const Execution& theirs) { settle(theirs); };
  engine_.search()->set_batched(true);
  tally_->state = "on";
  publish();
  if (host_counts_) return;
  engine::warn(
      "most inputs run in batches, which this afl-fuzz cannot count, so its screen shows far fewer "
      "executions than are made. `adarare status` shows them all.");
}

uint32_t Batches::start_turn(uint32_t inputs) {
  if (exec::Clock::now() >= next_publication_) publish();
  return loop_ ? loop_->start_turn(inputs * engine_.search()->usual_seconds()) : inputs;
}

std::optional<exec::Input> Batches::next() {
  if (loop_ && !distrust_.empty()) fall_back(distrust_);
  if (!loop_) return std::nullopt;
  try {
    const exec::Input input = loop_->next();
    executions_ = loop_->executions();
    if (exec::Clock::now() >= next_publication_) publish();
    return input;
  } catch (const Error& cause) {
    fall_back(cause.what());
    return std::nullopt;
  }
}

void Batches::settle(const Execution& theirs) {
  try {
    if (loop_) loop_->settle(theirs);
  } catch (const Error& cause) {
    distrust_ = cause.what();
  }
}

void Batches::fall_back(std::string_view cause) {
  engine::warn(fmt::format("batches are off, and afl-fuzz runs every input: {}.", cause));
  if (loop_) executions_ = loop_->executions();
  loop_.reset();
  engine_.search()->set_batched(false);
  if (tally_) tally_->state = cause;
  publish();
}

// To the tally, and to the screen.
void Batches::publish() noexcept {
  constexpr std::chrono::seconds kInterval{1};
  if (!tally_) return;
  next_publication_ = exec::Clock::now() + kInterval;
  try {
    audit::BatchTally tally = *tally_;
    tally.executions += executions_;
    tally.unknown_to_afl += host_counts_ ? 0 : executions_;
    if (!loop_) {
      show_under_screen(Row::kBatches, "AdaRare: no batches: " + tally.state);
    } else if (!host_counts_) {
      show_under_screen(Row::kBatches,
                        fmt::format("AdaRare: batches made {} more executions than shown above",
                                    grouped_digits(tally.unknown_to_afl)));
    }
    if (std::exchange(is_saved_for_good_, !loop_)) return;
    audit::write_batch_tally(invocation_.folder, tally);
  } catch (const std::exception& problem) {
    warn_unsaved_(problem.what());
  }
}

}  // namespace adarare::afl
