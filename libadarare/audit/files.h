// The names of the files that the library keeps in an instance's output folder.
#pragma once

namespace adarare::audit {

constexpr const char* kLogFile = ".adarare_bandit.csv";
constexpr const char* kSnapshotFile = ".adarare_config.json";
constexpr const char* kCheckpointFile = ".adarare_state";
constexpr const char* kBatchTallyFile = ".adarare_batches.json";
constexpr const char* kRunFile = ".adarare_run.json";
constexpr const char* kSanitizerTallyFile = ".adarare_sanitizers.json";

}  // namespace adarare::audit
