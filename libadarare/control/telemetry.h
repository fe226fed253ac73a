#pragma once

#include <cstdint>

namespace adarare::control {

// What one window measured. The members are named as the log's columns are.
struct Telemetry {
  double time_sec = 0;  // positive
  uint64_t execs = 0;
  uint64_t timeouts = 0;
  uint64_t delta_bits = 0;
  double delta_rarity = 0;
  double cmp_progress = 0;
  uint64_t queued_paths = 0;
  uint64_t active_paths = 0;
  uint64_t favored_paths = 0;
  uint64_t delta_edges = 0;  // the part of delta_bits that had never been hit

  double throughput() const { return static_cast<double>(execs) / time_sec; }
  double bits_rate() const { return static_cast<double>(delta_bits) / time_sec; }
  double rarity_rate() const { return delta_rarity / time_sec; }
  double cmp_rate() const { return cmp_progress / time_sec; }
  // Rarity is no progress: nearly every window has some.
  bool progress() const { return delta_bits > 0 || cmp_progress > 0; }
};

}  // namespace adarare::control
