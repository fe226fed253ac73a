// The result of a triage, which is kept in the output folder for the report to show.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/triage/frames.h"

namespace adarare::triage {

constexpr int kBugsFormat = 1;
constexpr const char* kBugsFile = ".adarare_bugs.json";

// Paths are as the user spelt them to `adarare triage`, and all text is printable().
struct Bug {
  std::string fault;
  std::string message;
  // In the target's own code, innermost first. The first is the bug's location. Empty if the crash
  // left no stack.
  std::vector<Frame> stack;
  int64_t first_seen_unix_ms = 0;
  std::optional<uint64_t> first_seen_run_time_ms;
  std::string reproducer;  // the smallest input
  uint64_t reproducer_size = 0;
  std::string command;
  std::vector<std::string> inputs;  // every saved crash of this bug, the earliest first
};

struct NotReproduced {
  std::string input;
  std::string reason;
};

struct Findings {
  uint64_t crashes = 0;   // the saved files that were replayed
  uint64_t frames = 1;    // that bugs were told apart by
  std::vector<Bug> bugs;  // the earliest first
  std::vector<NotReproduced> not_reproduced;
};

std::string findings_json(const Findings& findings);
std::string findings_text(const Findings& findings);

// Runs nothing. Nothing if the folder was never triaged; Error if the file is damaged or newer.
std::optional<Findings> read_findings(const std::filesystem::path& out);

}  // namespace adarare::triage
