// The subcommands of tools/results/.
#include <cmath>

#include "libadarare/support/display.h"
#include "tools/cli/commands.h"
#include "tools/cli/routine.h"
#include "tools/results/audit/command.h"
#include "tools/results/inspect/inspect.h"
#include "tools/results/report/report.h"
#include "tools/results/status/status.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/replay.h"
#include "tools/results/triage/triage.h"

namespace adarare::cli {
namespace {

void add_folder(CLI::App& parser, std::filesystem::path& folder) {
  parser.add_option("OUT", folder, "A campaign's output folder, or a share folder")->required();
}

// The exit status when an input fails that should not.
constexpr int kTargetFailed = 3;

void add_run_options(CLI::App& parser, triage::RunOptions& options) {
  options.jobs = triage::usable_cores();
  parser.add_option("--frames", options.frames, "Frames that tell bugs apart (1)")
      ->check(CLI::Range(1, 256).description(""))
      ->type_name("N");
  parser.add_option("-j,--jobs", options.jobs, "Replays at a time (one for each core)")
      ->check(CLI::Range(1, 512).description(""))
      ->type_name("N");
  const auto set_timeout = [&](double sec) { options.timeout_ms = std::llround(sec * 1000); };
  parser.add_option_function<double>("--timeout", set_timeout, "For one replay (10)")
      ->check(CLI::Range(0.01, 86400.0).description(""))
      ->type_name("SECONDS");
  parser.add_option("--memory", options.memory_mb, "Resident limit; 0 for none (2048)")
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->type_name("MB");
}

}  // namespace

int run_status(CLI::App& parser, const Words& words) {
  status::Options options;
  add_folder(parser, options.folder);
  parser.add_flag("--json", options.json, "Print JSON; with --watch, one object a line");
  CLI::Option* watch = parser.add_flag("--watch", options.watch, "Refresh until Ctrl-C");
  parser.add_option("--interval", options.interval_sec, "Seconds between refreshes (2)")
      ->check(CLI::Range(0.1, 86400.0).description(""))
      ->type_name("SECONDS")
      ->needs(watch);
  parser.footer("Example:\n  adarare status --watch out");
  parse(parser, words);
  status::show_status(options);
  return 0;
}

int run_triage(CLI::App& parser, const Words& words) {
  triage::Options options;
  add_folder(parser, options.folder);
  add_run_options(parser, options.runs);
  parser.add_option("--minimize", options.minimize_sec, "For shrinking all the inputs (20)")
      ->check(CLI::Range(0.0, 86400.0).description(""))
      ->type_name("SECONDS");
  parser.add_flag("--json", options.json, "Print JSON");
  gate::Options gate;
  bool accepts = false;
  parser.add_flag("--fail-on-new-bug", gate.fail_on_new_bug,
                  "Exit with 3 on any bug that the baseline does not accept");
  add_report_options(parser, gate);
  parser.add_flag("--accept", accepts, "Add the open bugs to the baseline, or create it")
      ->needs("--baseline");
  parser.footer(
      "Inputs run as they did in the campaign, on its target and that target's sanitized builds.\n"
      "Another target may follow --, with its arguments; for a project, the folder of its\n"
      "programs. Each bug's report goes in OUT/bugs/. The exit status is 3 if a known bug is\n"
      "back, now hangs, or fails elsewhere.\n\n"
      "Examples:\n  adarare triage out\n  adarare triage out -- ./fixed-target @@\n"
      "  adarare triage out --baseline accepted-bugs.txt --accept");

  parse_with_command(parser, words, options.target);
  if (words.back() == "--" && options.target.empty()) throw CLI::RequiredError("TARGET after --");
  return gate::review(gate, options, accepts);
}

int run_replay(CLI::App& parser, const Words& words) {
  triage::ReplayOptions options;
  Words inputs;
  parser.add_option("INPUTS", inputs, "Files, and folders of them")->required();
  add_run_options(parser, options.runs);
  parser.add_option("-f", options.input_file, "The file that the target reads, as for afl-fuzz")
      ->type_name("FILE");
  parser.add_flag("--strict", options.is_strict,
                  "Fail on leaks, huge allocations and UBSan's warnings too");
  parser.add_flag("--json", options.json, "Print JSON");
  parser.footer(
      "After -- comes the target, with its arguments. @@ stands for the input's file; without it, "
      "the\ninput is standard input. Its sanitized builds run too. The exit status is 3 if an "
      "input\ncrashes or hangs.\n\n"
      "Example:\n  adarare replay out/bugs/inputs -- ./target @@");

  // CLI11 would read a name such as [a,b] as a list.
  Words guarded = words;
  for (auto word = guarded.begin(); word != guarded.end() && *word != "--"; ++word) {
    if (word->starts_with('[')) word->insert(0, "./");
  }
  parse_with_command(parser, guarded, options.target);
  if (options.target.empty()) throw CLI::RequiredError("-- TARGET");
  options.inputs.assign(inputs.begin(), inputs.end());
  return triage::replay_inputs(options) ? kTargetFailed : 0;
}

int run_audit(CLI::App& parser, const Words& words) {
  audit_command::Options options;
  add_folder(parser, options.folder);
  parser.add_option("--explain", options.explain, "Say why that window ended in its choice")
      ->check(CLI::Range(int64_t{1}, INT64_MAX).description(""))
      ->type_name("WINDOW");
  parser.add_flag("--json", options.json, "Print JSON");
  parser.footer(
      "The exit status is 1 at the first value that differs.\n\n"
      "Examples:\n  adarare audit out\n  adarare audit out/default --explain 40");
  parse(parser, words);
  return audit_command::audit_campaign(options) ? 0 : 1;
}

int run_report(CLI::App& parser, const Words& words) {
  report::Options options;
  std::optional<std::string> output;
  Words source_folders;
  add_folder(parser, options.folder);
  parser.add_option("-o,--output", output, "Where to write the page (OUT/report.html)")
      ->type_name("FILE");
  parser.add_flag("--json", options.json, "Print the report's data instead of writing a page");
  parser.add_flag("--replay", options.replay,
                  "Measure coverage by running the corpus on the program that OUT names");
  parser.add_option("--source", source_folders, "A folder to look for the target's source in")
      ->type_name("DIR")
      ->allow_extra_args(false);
  const auto omit_source = [&options] { options.with_source = false; };
  parser.add_flag_callback("--no-source", omit_source, "Keep the source code out of the page");
  parser.footer(
      "After `--` comes the target and its arguments, if it has moved or was built without a\n"
      "program map. No program is run unless you name it there, or give --replay.\n\n"
      "Examples:\n"
      "  adarare report out\n"
      "  adarare report out -o report.html -- ./target @@");

  parse_with_command(parser, words, options.target);
  if (!words.empty() && words.back() == "--" && options.target.empty()) {
    throw CLI::RequiredError("TARGET after --");
  }
  options.output = output;
  options.source_folders.assign(source_folders.begin(), source_folders.end());
  report::write_report(options);
  return 0;
}

int run_inspect(CLI::App& parser, const Words& words) {
  inspect::Options options;
  parser.add_option("BINARY", options.program, "A program or shared library. It is read, not run")
      ->required();
  parser.add_flag("--json", options.json, "Print JSON, which lists every clone");
  parser.add_flag("--all", options.all, "List every clone, not just those that cost the most");
  parser.add_flag("--edges", options.edges, "Also list every edge, with its source line");
  parser.footer("Example:\n  adarare inspect ./target");
  parse(parser, words);
  print_now(inspect::describe(options));
  return 0;
}

}  // namespace adarare::cli
