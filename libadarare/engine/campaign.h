// The control loop: has the controller decide on each window, and records why.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "libadarare/audit/journal.h"
#include "libadarare/control/controller.h"
#include "libadarare/engine/messages.h"
#include "libadarare/exec/execution.h"
#include "libadarare/support/random.h"

namespace adarare::engine {

// A file that cannot be written costs one warning, and is tried again later.
class Campaign {
 public:
  // Opens the epoch. Without one there is no controller and no log, and the checkpoint keeps the
  // model of the earlier run. `target` is a hash of the program.
  Campaign(std::filesystem::path folder, uint64_t target, const audit::Inheritance& earlier,
           const std::optional<audit::Epoch>& now, uint64_t random_seed);

  // `row` holds what the engine measured. `totals` have the engine's own havoc added in.
  void close_window(audit::Row row, const exec::Executor::Totals& totals);

  void save_checkpoint(const std::function<Sections()>& sections) noexcept;

  const control::Controller* controller() const { return controller_ ? &*controller_ : nullptr; }

 private:
  template <typename Write>
  void try_to(Write write) noexcept;

  std::optional<control::State> earlier_state_;
  std::optional<control::Controller> controller_;
  audit::Journal journal_;
  Random draws_;
  exec::Executor::Totals totals_before_;
  WarnOnce warn_unwritable_;
};

}  // namespace adarare::engine
