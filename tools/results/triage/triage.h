// `adarare triage`: replays a campaign's crashes and hangs, and groups them into bugs.
//
// parts.h lists the folder's targets, subject.h sets each up as the campaign ran it, and judge.h
// runs each distinct input on its builds. crash_report.h reads what a sanitizer or exec/backtrace/
// printed, and diagnosis.h finds the fault's place and id in that, with symbols.h, frames.h,
// sources.h and severity.h. history.h groups the inputs, and compares the groups with the bugs in
// stored.h. dossier.h makes each ready to send. kept.h holds the failing inputs that no fuzzer
// saved. replay.h is the subcommand that only judges.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "tools/results/triage/parts.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {

struct Options {
  std::filesystem::path folder;
  Command target;  // Empty for the campaign's own.
  RunOptions runs;
  std::optional<double> minimize_sec;  // For all the bugs together.
  bool json = false;
  // The hangs that are to run once more with a crash's limit, to tell them from slow inputs.
  std::function<bool(const Bug&)> wants_long_run;
};

// Stores the bugs in the folder, and prints only progress and warnings.
Findings triage_parts(const std::vector<Part>& parts, const Options& options);

// Likewise for the targets that the folder names, and prints the bugs.
Findings triage_campaign(const Options& options);

}  // namespace adarare::triage
