// Runs a log's telemetry and draws through a controller again, across changes of epoch.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/row.h"
#include "libadarare/audit/snapshot.h"

namespace adarare::audit {

class Replay {
 public:
  // From the start of the campaign.
  explicit Replay(std::vector<Epoch> epochs);
  // From the window after the checkpoint's.
  Replay(std::vector<Epoch> epochs, const SavedController& checkpoint);

  // The decision that the row should hold. Nothing if it cannot be known, because a row or an epoch
  // before it is missing; that lasts until an epoch starts with a fresh model.
  std::optional<control::Decision> step(const Row& row);

  // Moves on into the epochs that have no rows yet.
  void enter_remaining_epochs();

  // Null while they cannot be known.
  const control::Controller* controller() const { return controller_ ? &*controller_ : nullptr; }
  const control::State* state() const { return controller_ ? &controller_->state() : nullptr; }

 private:
  void enter_epochs_up_to(uint64_t number);

  std::vector<Epoch> epochs_;
  uint64_t epoch_ = 0;
  uint64_t next_window_ = 1;
  std::optional<control::Controller> controller_;
};

}  // namespace adarare::audit
