// The subcommands of `adarare`. To add one, give it a function and a row in the table. It only
// declares options and calls the component that does the work, because CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace adarare::cli {

// What follows the subcommand's name.
using Words = std::vector<std::string>;

// Throws CLI::ParseError for bad arguments and for --help; main() reports both.
inline void parse(CLI::App& parser, const Words& words) {
  parser.parse(Words(words.rbegin(), words.rend()));
}

// For a subcommand that ends in another program's command line. That is kept from CLI11, which
// would reinterpret words such as [a,b], and replaces `command` if there is a `--`.
inline void parse_with_command(CLI::App& parser, const Words& words, Words& command) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  parse(parser, Words(words.begin(), dashes));
  if (dashes == words.end()) return;
  if (!command.empty()) throw CLI::ExtrasError(command);
  command.assign(dashes + 1, words.end());
}

// afl-fuzz spells the absence of a memory limit as `-m none`.
inline std::string none_as_zero(const std::string& value) { return value == "none" ? "0" : value; }

// Each adds its options to `parser`, calls parse(), and returns the exit status or throws Error.
int run_build(CLI::App& parser, const Words& words);
int run_fuzz(CLI::App& parser, const Words& words);
int run_triage(CLI::App& parser, const Words& words);
int run_replay(CLI::App& parser, const Words& words);
int run_audit(CLI::App& parser, const Words& words);
int run_doctor(CLI::App& parser, const Words& words);
int run_profiles(CLI::App& parser, const Words& words);
int run_ensemble(CLI::App& parser, const Words& words);
int run_project(CLI::App& parser, const Words& words);
int run_cluster(CLI::App& parser, const Words& words);
int run_cmin(CLI::App& parser, const Words& words);
int run_coverage(CLI::App& parser, const Words& words);
int run_status(CLI::App& parser, const Words& words);
int run_report(CLI::App& parser, const Words& words);
int run_inspect(CLI::App& parser, const Words& words);

struct Command {
  const char* name;
  const char* summary;
  int (*run)(CLI::App& parser, const Words& words);
};

inline constexpr std::array kCommands = {
    Command{"build", "Build every instrumentation family from one script", run_build},
    Command{"fuzz", "Run afl-fuzz with the AdaRare controller inside", run_fuzz},
    Command{"ensemble", "Fuzz on many cores, and learn which fuzzer deserves each", run_ensemble},
    Command{"project", "Fuzz every harness of a project on the same cores", run_project},
    Command{"cluster", "Fuzz on many machines, through Slurm", run_cluster},
    Command{"status", "Show how a campaign is doing, and what is wrong with it", run_status},
    Command{"triage", "Replay a campaign's crashes, and group them into bugs", run_triage},
    Command{"replay", "Run any inputs on a target, and say which crash or hang", run_replay},
    Command{"cmin", "Merge corpora or campaigns, and keep the fewest inputs", run_cmin},
    Command{"coverage", "Measure how much of the source a campaign has run", run_coverage},
    Command{"audit", "Recompute every decision from a campaign's log", run_audit},
    Command{"profiles", "List the profiles, and show the settings that apply", run_profiles},
    Command{"doctor", "Check AFL++, LLVM and this installation, and say what to mend", run_doctor},
    Command{"report", "Write what a campaign did and found as one HTML page", run_report},
    Command{"inspect", "Show a binary's program map: what was cloned, and why", run_inspect},
};

}  // namespace adarare::cli
