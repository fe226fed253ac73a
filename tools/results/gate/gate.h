// The gate for CI: whether a run met a bug that nobody has accepted, and whether it can be trusted.
//
// guard() has precheck.h replay what is known of each harness, lets the command fuzz, asks
// effort.h whether fuzzing really took place, and triages. outcome.h weighs each bug against
// baseline.h, and reports.h writes the result as SARIF and JUnit. Nothing is remembered of which
// bugs an earlier run reported, so a job that is run again ends in the same way.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/afl/programs/command_line.h"
#include "tools/harness/harness.h"

namespace adarare::triage {
struct Options;
}

namespace adarare::gate {

struct Options {
  bool fail_on_new_bug = false;
  std::optional<std::string> baseline;
  std::optional<std::string> sarif;
  std::optional<std::string> junit;
  std::optional<afl::FuzzArguments> afl;  // For `adarare fuzz`.

  bool is_wanted() const { return fail_on_new_bug || baseline || sarif || junit; }
};

// What the command's fuzzing tells the gate, even if it ends with an Error.
struct Attempt {
  std::vector<std::string> chosen;  // The names of the harnesses that it set out to fuzz.
  bool was_interrupted = false;     // An ensemble and a project say so in their folders instead.
};

// Replaces the reports with ones that say that the run did not finish, so that an earlier run's
// never stand for this one. To be called before anything else can fail. Throws Error if they cannot
// be written.
void open_reports(const Options& options, const std::filesystem::path& out);

// Replays what is known of `harnesses`, calls `fuzz`, and triages `out`. Both return an exit
// status. It prints only on standard error.
int guard(const Options& options, const std::filesystem::path& out,
          const std::vector<harness::Request>& harnesses, const std::function<int(Attempt&)>& fuzz);

// `adarare triage`. With `accepts`, the open bugs are first added to the baseline. Returns the exit
// status.
int review(const Options& options, triage::Options triage, bool accepts);

}  // namespace adarare::gate
