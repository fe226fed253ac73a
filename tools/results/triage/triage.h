// `adarare triage`: replays a campaign's crashes, and groups them into bugs.
#pragma once

#include <filesystem>

#include "libadarare/support/process.h"
#include "tools/results/triage/replay.h"

namespace adarare::triage {

struct Options {
  std::filesystem::path folder;
  Command target;
  size_t frames = 1;
  Limits limits;
  bool json = false;
};

// Prints the bugs, and stores them in the folder.
void triage_campaign(const Options& options);

}  // namespace adarare::triage
