// `adarare triage`: replays a campaign's crashes and hangs, and groups them into bugs.
//
// subject.h sets the target up as the campaign ran it, and judge.h runs each distinct input on its
// builds. crash_report.h reads what a sanitizer or backtrace/ printed, and diagnosis.h finds the
// fault's place and id in that, with symbols.h, frames.h, sources.h and severity.h. history.h
// groups the inputs, and compares the groups with the bugs in stored.h. dossier.h makes each ready
// to send. replay.h is the subcommand that only judges.
#pragma once

#include <filesystem>
#include <optional>

#include "tools/results/triage/subject.h"

namespace adarare::triage {

struct Options {
  std::filesystem::path folder;
  Command target;  // Empty for the campaign's own.
  RunOptions runs;
  std::optional<double> minimize_sec;  // For all the bugs together.
  bool json = false;
};

// Prints the bugs, and stores them in the folder. Returns whether a known bug is back, now hangs,
// or fails elsewhere.
bool triage_campaign(const Options& options);

}  // namespace adarare::triage
