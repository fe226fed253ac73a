// An instance's progress over time, from afl-fuzz's plot_data and from the end of the log.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {

// The counts are totals since the first run. After a kill, a resume takes them back to what
// fuzzer_stats last said, so they can fall.
struct PlotRow {
  double run_time_sec = 0;
  uint64_t execs = 0;
  uint64_t edges = 0;
  uint64_t corpus = 0;
};

// afl-fuzz writes a row every 5 s, except in the first minute of each run, and one as it exits.
// Lines that cannot be read are passed over.
void read_plot_data(const Instance& instance, const std::function<void(const PlotRow&)>& visit);

// The rows of about the last few minutes. Takes the same time for a file of any size.
std::vector<PlotRow> recent_plot_rows(const Instance& instance);

struct RecentWindow {
  uint64_t window = 0;
  int64_t end_unix_ms = 0;
  double seconds = 0;
  uint64_t execs = 0;
  uint64_t timeouts = 0;
  uint64_t new_bits = 0;
  uint64_t edges = 0;
  uint64_t corpus = 0;
  int next_arm = 0;
};

// The log's last few hundred rows, likewise. None unless the controller ran last.
std::vector<RecentWindow> recent_windows(const Instance& instance);

}  // namespace adarare::campaign
