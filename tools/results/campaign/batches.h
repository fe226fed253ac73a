// What an instance's tally of batches adds to afl-fuzz's own figures.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {

struct Batches {
  uint64_t unknown_to_afl = 0;         // The executions to add to execs_done.
  std::optional<std::string> state;    // In the latest run: "on", or why they were off.
  std::optional<std::string> problem;  // Why a tally that is there cannot be read.
};

// Empty if there is no tally, or if a fresh start without the library left it behind.
Batches read_batches(const Instance& instance);

}  // namespace adarare::campaign
