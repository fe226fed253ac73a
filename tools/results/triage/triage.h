// `adarare triage`: replays a campaign's crashes, and groups them into bugs.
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
