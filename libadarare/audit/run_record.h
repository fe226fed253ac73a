// What a replay must know of a campaign's latest run, beyond what afl-fuzz writes down itself.
// docs/formats.md describes the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace adarare::audit {

// Names, between spaces, further variables for record_run(): those of a harness's options.
constexpr const char* kAlsoRecordVariable = "ADARARE_INTERNAL_RECORD";

// An ensemble's. Those of afl-fuzz are in its own files.
struct RunLimits {
  int64_t timeout_ms = 0;
  uint64_t memory_mb = 0;
};

struct RunRecord {
  std::filesystem::path directory;
  std::map<std::string, std::string> variables;
  RunLimits limits;
};

// Whether the variable can change how any target's run ends.
bool bears_on_runs(std::string_view variable);

// Records this process's working folder, those variables, and the ones that `program` may read.
// Folders get passed on, so the rest of the environment stays out, as does anything named like a
// secret. `given` are the target's own, which this process does not have. A campaign can do without
// the file, so a failure to write it is ignored.
void record_run(const std::filesystem::path& folder, const std::filesystem::path& program,
                RunLimits limits = {}, const std::map<std::string, std::string>& given = {});

void forget_run(const std::filesystem::path& folder);

// Nothing if there is no record. Throws Error if it is damaged or newer.
std::optional<RunRecord> read_run(const std::filesystem::path& folder);

}  // namespace adarare::audit
