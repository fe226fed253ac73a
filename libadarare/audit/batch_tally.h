// The tally of the executions that the library ran in batches, in its own copy of the target.
// afl-fuzz may not have counted them, so a campaign's total is execs_done plus `unknown_to_afl`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace adarare::audit {

constexpr int kBatchTallyFormat = 1;

struct BatchTally {
  uint64_t executions = 0;      // in batches, over the whole campaign, resumes included
  uint64_t unknown_to_afl = 0;  // those of them that afl-fuzz's execs_done lacks
  std::string state;            // one line: "on", or why batches are off
};

// Replaces the file in the instance's folder atomically, or throws Error. It does not wait for the
// disk, so it may be called every second.
void write_batch_tally(const std::filesystem::path& instance, const BatchTally& tally);

// Nothing if the instance has no tally. Throws Error if it is damaged, or from a newer release.
std::optional<BatchTally> read_batch_tally(const std::filesystem::path& instance);

}  // namespace adarare::audit
