// `adarare triage`: replays a campaign's crashes, and groups them into bugs.
//
// replay.h runs each distinct input, and crash_report.h reads its stack from what a sanitizer or
// backtrace/ printed. symbols.h names the frames, and frames.h picks the target's own. Crashes that
// agree on those are one bug, and stored.h keeps the bugs for the report.
#pragma once

#include <filesystem>

#include "libadarare/exec/target.h"

namespace adarare::triage {

struct Options {
  std::filesystem::path folder;
  Command target;
  size_t frames = 1;
  size_t jobs = 1;
  exec::Limits limits{.timeout_ms = 10'000, .memory_mb = 2048};
  bool json = false;
};

// Prints the bugs, and stores them in the folder.
void triage_campaign(const Options& options);

}  // namespace adarare::triage
