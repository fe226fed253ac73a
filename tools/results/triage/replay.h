// Runs saved inputs through the target again, several at a time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/exec/target.h"
#include "tools/results/triage/crash_report.h"

namespace adarare::triage {

struct Outcome {
  std::optional<Crash> crash;
  exec::HugeAllocation huge{};  // of the run that crashed
  std::string otherwise;        // how it ended, if it did not crash
  bool could_not_start = false;
};

// One outcome for each input. One that exits without crashing gets a second run, with huge
// allocations reported. Shows its progress on standard error.
std::vector<Outcome> replay(const exec::Target& target,
                            const std::vector<std::filesystem::path>& inputs, size_t jobs);

}  // namespace adarare::triage
