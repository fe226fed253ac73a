#include "tools/ensemble/project/project.h"

#include "tools/cli/commands.h"
#include "tools/cli/routine.h"
#include "tools/ensemble/store/project.h"
#include "tools/results/status/status.h"

namespace adarare::cli {
namespace {

constexpr const char* kProjectHelp =
    R"(Each harness T takes its seeds, dictionary and settings from T_seed_corpus.zip, T.dict and
T.options beside it. The same command resumes, after a rebuild too. The exit status is 1 if a
harness could not be fuzzed.

Example:
  adarare build -o bin -- ./build.sh
  adarare project -o out -V 600 bin
  adarare triage out)";

void add_project_options(CLI::App& parser, project::Options& options) {
  ensemble::Options& common = options.common;
  parser.add_option("BIN", options.bin, "The folder that `adarare build` made")
      ->type_name("")
      ->required();
  parser.add_option("-o", common.harness.out, "The output folder")->type_name("OUT")->required();
  parser.add_option("-j", common.workers, "Workers, a core each (default: every core)")
      ->type_name("N");
  parser.add_option("-V", common.duration_seconds, "Stop after this long")->type_name("SECONDS");
  parser.add_option("-i", common.harness.seeds, "Sample inputs: those of harness T are in SEEDS/T")
      ->type_name("SEEDS");
  parser
      .add_option("--harnesses", options.patterns,
                  "Names or patterns, such as 'json_*' (default: all)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  parser.add_flag("--json", options.keeps_stdout_clear,
                  "Print the final status as JSON, and all else on standard error");
}

void add_project_tuning(CLI::App& parser, ensemble::Options& common) {
  parser.add_option("-t", common.harness.timeout_ms, "The time limit of one execution")
      ->type_name("MS");
  parser.add_option("-m", common.harness.memory_mb, "A harness's memory limit, or none")
      ->type_name("MIB")
      ->transform(none_as_zero);
  parser
      .add_option("--engines", common.engines,
                  "Names or description files (default: by the cores and the time)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  parser
      .add_option("--turn", common.turn_seconds, "The length of a turn (default: growing to 120)")
      ->type_name("SECONDS");
  parser
      .add_option("--scheduler", common.scheduler,
                  "yield (default), carol, phase, bandfuzz, autofz, legion or equal")
      ->type_name("NAME");
  parser.add_option("--seed", common.seed, "Seeds the scheduler of a new project")->type_name("N");
  parser
      .add_option("--max-instances", common.max_instances,
                  "Fuzzers alive at once (default: one for each 512 MiB of memory)")
      ->type_name("N");
}

}  // namespace

int run_project(CLI::App& parser, const Words& words) {
  project::Options options;
  Words& command_line = options.common.command_line = {"adarare", "project"};
  command_line.insert(command_line.end(), words.begin(), words.end());
  RoutineOptions routine;
  add_project_options(parser, options);
  add_routine_options(parser, routine);
  add_project_tuning(parser, options.common);
  add_share_options(parser, options.common.share);
  parser.footer(kProjectHelp);
  parse(parser, words);
  shorten_turns(parser, options.common);
  options.has_fixed_turn = parser.count("--turn") > 0;

  const std::filesystem::path& out = options.common.harness.out;
  const int exit_status =
      run_routine(routine, out, project::find_harnesses(options),
                  [&](const Requests& chosen) { return project::run(options, chosen) ? 0 : 1; });
  if (options.keeps_stdout_clear && store::is_project(out)) {
    status::show_status({.folder = out, .json = true});
  }
  return exit_status;
}

}  // namespace adarare::cli
