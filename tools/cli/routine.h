// What `fuzz`, `ensemble` and `project` have in common: the gate for CI, aiming at a change, and
// the share folder.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/ensemble/options.h"
#include "tools/harness/harness.h"
#include "tools/results/gate/gate.h"

namespace adarare::cli {

struct RoutineOptions {
  gate::Options gate;
  std::optional<std::string> diff;

  // Whether there is work to do after the fuzzing.
  bool has_sequel() const { return gate.is_wanted() || diff.has_value(); }
};

// --baseline, --sarif and --junit, which `triage` takes too.
void add_report_options(CLI::App& parser, gate::Options& options);

// The command must have -o. Parsing ends with gate::open_reports().
void add_routine_options(CLI::App& parser, RoutineOptions& options);

// For `ensemble` and `project`, which must have --turn. Call shorten_turns() after parsing.
void add_share_options(CLI::App& parser, share::Options& options);
void shorten_turns(const CLI::App& parser, ensemble::Options& options);

using Requests = std::vector<harness::Request>;

// Calls `fuzz` with those of `harnesses` that are to be fuzzed, unless there is none. Both return
// an exit status.
int run_routine(const RoutineOptions& options, const std::filesystem::path& out,
                const Requests& harnesses, const std::function<int(const Requests&)>& fuzz);

}  // namespace adarare::cli
