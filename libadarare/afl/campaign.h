// The control loop: closes each window, has the controller decide, and records why.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "afl-patches/adarare_hooks.h"
#include "libadarare/afl/messages.h"
#include "libadarare/afl/meter.h"
#include "libadarare/audit/journal.h"
#include "libadarare/control/controller.h"
#include "libadarare/support/random.h"

namespace adarare::afl {

// A file that cannot be written costs one warning, and is tried again later.
class Campaign {
 public:
  // Opens the epoch. `target` is a hash of the program.
  Campaign(std::filesystem::path folder, uint64_t target, const audit::Inheritance& earlier,
           const audit::Epoch& now, uint64_t random_seed, Meter& meter);

  // `totals` are the host's, with the library's own havoc added in.
  void close_window(Clock::time_point now, const adarare_totals& totals);

  void save_checkpoint() noexcept;

  const control::Controller& controller() const { return controller_; }

 private:
  template <typename Write>
  void try_to(Write write) noexcept;

  std::filesystem::path folder_;
  Meter& meter_;
  control::Controller controller_;
  audit::Journal journal_;
  Random draws_;
  adarare_totals totals_before_{};
  Clock::time_point next_checkpoint_;
  WarnOnce warn_unwritable_;
};

}  // namespace adarare::afl
