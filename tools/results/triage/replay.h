// Runs saved inputs through the target again, several at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/triage/crash_report.h"
#include "tools/results/triage/target.h"

namespace adarare::triage {

struct Limits {
  size_t jobs = 1;
  std::chrono::duration<double> timeout{10};
  uint64_t memory_mb = 2048;  // resident; 0 for no limit
};

struct Outcome {
  std::optional<Crash> crash;
  HugeAllocation huge = HugeAllocation::kReturnsNull;  // of the run that crashed
  std::string otherwise;                               // how it ended, if it did not crash
  bool could_not_start = false;
};

// One outcome for each input. The target is given a copy, since it may change or delete its input.
// One that exits without crashing gets a second run, with huge allocations reported.
std::vector<Outcome> replay(const Target& target, const std::vector<std::filesystem::path>& inputs,
                            const Limits& limits, const std::function<void(size_t done)>& progress);

}  // namespace adarare::triage
