// Made-up windows and settings for tests of the controller.
#pragma once

#include "libadarare/config/settings.h"
#include "libadarare/control/telemetry.h"
#include "libadarare/support/random.h"

namespace adarare::testing {

inline config::Settings settings_with(const config::Environment& values) {
  config::Settings settings(config::Scope::kController);
  for (const auto& [name, value] : values) settings.set(name, value, config::Source::kEnvironment);
  return settings;
}

// Five seconds at 1,000 executions a second.
inline control::Telemetry window_with_bits(uint64_t delta_bits) {
  return {.time_sec = 5,
          .execs = 5000,
          .delta_bits = delta_bits,
          .queued_paths = 100,
          .active_paths = 100,
          .favored_paths = 25};
}

inline control::Telemetry random_window(Random& random) {
  control::Telemetry window = window_with_bits(random.chance(0.3) ? random.below(500) : 0);
  window.time_sec += random.uniform() / 100;
  window.execs += random.below(5000);
  window.timeouts = random.below(20);
  window.delta_rarity = 30 * random.uniform();
  window.cmp_progress = random.chance(0.1) ? 8 * random.uniform() : 0;
  return window;
}

// Counts of every magnitude, in the shortest window or a very long one.
inline control::Telemetry extreme_window(Random& random) {
  const auto count = [&]() -> uint64_t {
    const uint64_t shift = random.below(64);
    return random.chance(0.3) ? 0 : random.next() >> shift;
  };
  return {.time_sec = random.chance(0.5) ? 0.001 : 1e6,
          .execs = count(),
          .timeouts = count(),
          .delta_bits = count(),
          .delta_rarity = static_cast<double>(count()),
          .cmp_progress = 8 * random.uniform(),
          .queued_paths = count(),
          .active_paths = count(),
          .favored_paths = count()};
}

}  // namespace adarare::testing
