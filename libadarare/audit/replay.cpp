#include "libadarare/audit/replay.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace adarare::audit {

Replay::Replay(std::vector<Epoch> epochs) : epochs_(std::move(epochs)) {}

Replay::Replay(std::vector<Epoch> epochs, const SavedController& checkpoint)
    : epochs_(std::move(epochs)), epoch_(checkpoint.epoch), next_window_(checkpoint.window + 1) {
  const auto epoch = std::find_if(epochs_.begin(), epochs_.end(),
                                  [&](const Epoch& known) { return known.number == epoch_; });
  if (epoch == epochs_.end()) return;
  controller_.emplace(control::Parameters(epoch->settings), checkpoint.state);
}

std::optional<control::Decision> Replay::step(const Row& row) {
  if (row.epoch > epoch_) enter_epochs_up_to(row.epoch);
  if (row.epoch != epoch_ || row.window != next_window_) controller_.reset();
  next_window_ = row.window + 1;
  if (!controller_) return std::nullopt;
  return controller_->close_window(row.telemetry, row.decision.next.draw);
}

void Replay::enter_remaining_epochs() { enter_epochs_up_to(std::numeric_limits<uint64_t>::max()); }

void Replay::enter_epochs_up_to(uint64_t number) {
  for (const Epoch& epoch : epochs_) {
    if (epoch.number <= epoch_ || epoch.number > number) continue;
    const control::Parameters parameters(epoch.settings);
    if (epoch.fresh_model) {
      controller_.emplace(parameters);
    } else if (controller_ && epoch.first_window == next_window_) {
      controller_ = control::Controller(parameters, controller_->state());
    } else {
      controller_.reset();
    }
    epoch_ = epoch.number;
    next_window_ = epoch.first_window;
  }
}

}  // namespace adarare::audit
