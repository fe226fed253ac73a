#include "libadarare/afl/campaign.h"

#include <exception>
#include <utility>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/support/dates.h"

namespace adarare::afl {
namespace {

// The model loses nothing between checkpoints, since the log is replayed. Only hit counts do.
constexpr std::chrono::minutes kCheckpointInterval{1};

}  // namespace

template <typename Write>
void Campaign::try_to(Write write) noexcept {
  try {
    write();
  } catch (const std::exception& problem) {
    warn_unwritable_(problem.what());
  }
}

Campaign::Campaign(std::filesystem::path folder, uint64_t target, const audit::Inheritance& earlier,
                   const audit::Epoch& now, uint64_t random_seed, Meter& meter)
    : folder_(std::move(folder)),
      meter_(meter),
      controller_(control::Parameters(now.settings), earlier.state.value_or(control::State())),
      journal_(folder_, target, earlier, now),
      draws_(random_seed) {
  try_to([&] { journal_.save_snapshot(); });
}

void Campaign::close_window(Clock::time_point now, const adarare_totals& totals) {
  audit::Row row;
  row.ts_ms = unix_ms_now();
  row.telemetry = meter_.close_window(now);
  row.telemetry.queued_paths = totals.queued;
  row.telemetry.active_paths = totals.active;
  row.telemetry.favored_paths = totals.favored;
  row.edges = meter_.observer().edges().edges_covered();
  row.crashes = count_saved_crashes(folder_);
  row.dict_prob = controller_.knobs().token_percent;
  row.havoc_execs = totals.havoc_execs - totals_before_.havoc_execs;
  row.havoc_steps = totals.havoc_steps - totals_before_.havoc_steps;
  row.dict_taken = totals.token_steps - totals_before_.token_steps;
  totals_before_ = totals;

  row.decision = controller_.close_window(row.telemetry, draws_.uniform());
  try_to([&] { journal_.append(std::move(row)); });
  if (now >= next_checkpoint_) {
    next_checkpoint_ = now + kCheckpointInterval;
    save_checkpoint();
  }
}

void Campaign::save_checkpoint() noexcept {
  try_to([&] { journal_.save_checkpoint(controller_.state(), meter_.observer().save()); });
}

}  // namespace adarare::afl
