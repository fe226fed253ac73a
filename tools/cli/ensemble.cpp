#include "tools/ensemble/ensemble.h"

#include "tools/cli/commands.h"
#include "tools/cli/routine.h"

namespace adarare::cli {
namespace {

constexpr const char* kEnsembleHelp = R"(Example:
  adarare build -o bin -- ./build.sh
  adarare ensemble -j 6 -i seeds -o out -- bin/TARGET

Results appear in out/corpus/ and out/crashes/. The same command resumes.
TARGET.options applies, as in OSS-Fuzz. For many targets, use `adarare project`.)";

void add_campaign_options(CLI::App& parser, ensemble::Options& options) {
  parser
      .add_option("-i", options.harness.seeds,
                  "Sample inputs (default: TARGET_seed_corpus.zip, or a built-in one)")
      ->type_name("SEEDS");
  parser.add_option("-o", options.harness.out, "The output folder")->type_name("OUT")->required();
  parser.add_option("-j", options.workers, "Workers, a core each (default: every core)")
      ->type_name("N");
  parser.add_option("-V", options.duration_seconds, "Stop after this long")->type_name("SECONDS");
  parser
      .add_option("--stop-after-idle", options.idle_seconds,
                  "Stop after this long without a new edge")
      ->type_name("SECONDS");
  parser
      .add_option("-x", options.harness.dictionaries,
                  "A dictionary; may be repeated (default: TARGET.dict)")
      ->type_name("FILE")
      ->allow_extra_args(false);
  parser
      .add_option("-t", options.harness.timeout_ms,
                  "The time limit of one execution (default: from the seeds, up to 1000)")
      ->type_name("MS");
  parser
      .add_option("-m", options.harness.memory_mb,
                  "The target's memory limit, or none (default: 2048)")
      ->type_name("MIB")
      ->transform(none_as_zero);
}

void add_scheduling_options(CLI::App& parser, ensemble::Options& options) {
  parser
      .add_option("--engines", options.engines,
                  "Names or description files (default: all that can run)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  parser.add_option("--turn", options.turn_seconds, "The length of a turn (default: 120)")
      ->type_name("SECONDS");
  parser
      .add_option(
          "--scheduler", options.scheduler,
          "lead (default), carol (default with --engines), phase, bandfuzz, autofz, legion, "
          "yield or equal")
      ->type_name("NAME");
  parser
      .add_option("--reward", options.reward,
                  "coverage_interval (default), frontier_branch or rarity_density")
      ->type_name("NAME");
  parser
      .add_option("--ablate", options.ablation,
                  "For carol: context, exploration, linear, shared or rank3")
      ->type_name("NAME");
  parser.add_option("--ridge", options.ridge, "For carol: the ridge penalty (default: 10)")
      ->type_name("NUMBER");
  parser.add_option("--seed", options.seed, "Seeds the scheduler of a new campaign")
      ->type_name("N");
  parser
      .add_option("--max-instances", options.max_instances,
                  "Fuzzers alive at once (default: 2 a worker plus 4 an engine)")
      ->type_name("N");
}

}  // namespace

int run_ensemble(CLI::App& parser, const Words& words) {
  ensemble::Options options{.command_line = {"adarare", "ensemble"}};
  options.command_line.insert(options.command_line.end(), words.begin(), words.end());
  add_campaign_options(parser, options);
  add_scheduling_options(parser, options);
  add_share_options(parser, options.share);
  RoutineOptions routine;
  add_routine_options(parser, routine);
  parser
      .add_option("target", options.harness.target,
                  "After --: the program and its arguments, with @@ for the input's file")
      ->type_name("");
  parser.footer(kEnsembleHelp);

  parse_with_command(parser, words, options.harness.target);
  if (options.harness.target.empty()) throw CLI::RequiredError("-- TARGET");
  shorten_turns(parser, options);
  return run_routine(routine, options.harness.out, {options.harness}, [&](const Requests&) {
    ensemble::run(options);
    return 0;
  });
}

}  // namespace adarare::cli
