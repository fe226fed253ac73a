#include "libadarare/engine/campaign.h"

#include <exception>
#include <utility>

#include "libadarare/support/dates.h"

namespace adarare::engine {

template <typename Write>
void Campaign::try_to(Write write) noexcept {
  try {
    write();
  } catch (const std::exception& problem) {
    warn_unwritable_(problem.what());
  }
}

Campaign::Campaign(std::filesystem::path folder, uint64_t target, const audit::Inheritance& earlier,
                   const std::optional<audit::Epoch>& now, uint64_t random_seed)
    : earlier_state_(earlier.state),
      journal_(std::move(folder), target, earlier, now),
      draws_(random_seed) {
  if (!now) return;
  controller_.emplace(control::Parameters(now->settings), earlier.state.value_or(control::State()));
  try_to([&] { journal_.save_snapshot(); });
}

void Campaign::close_window(audit::Row row, const exec::Executor::Totals& totals) {
  if (!controller_) return;
  row.ts_ms = unix_ms_now();
  row.telemetry.queued_paths = totals.queued;
  row.telemetry.active_paths = totals.active;
  row.telemetry.favored_paths = totals.favored;
  row.crashes = totals.crashes;
  row.dict_prob = controller_->knobs().token_percent;
  row.havoc_execs = totals.havoc_execs - totals_before_.havoc_execs;
  row.havoc_steps = totals.havoc_steps - totals_before_.havoc_steps;
  row.dict_taken = totals.token_steps - totals_before_.token_steps;
  totals_before_ = totals;

  row.decision = controller_->close_window(row.telemetry, draws_.uniform());
  try_to([&] { journal_.append(std::move(row)); });
}

void Campaign::save_checkpoint(const std::function<Sections()>& sections) noexcept {
  try_to([&] {
    journal_.save_checkpoint(controller_ ? controller_->state() : earlier_state_, sections());
  });
}

}  // namespace adarare::engine
