#include "tools/results/coverage/coverage.h"

#include <sched.h>

#include <cmath>

#include "tools/cli/commands.h"

namespace adarare::cli {

int run_coverage(CLI::App& parser, const Words& words) {
  coverage::Options options;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) options.jobs = CPU_COUNT(&cores);
  parser
      .add_option("OUT", options.folder, "The output folder of afl-fuzz, an ensemble or a project")
      ->required();
  parser.add_option("--lcov", options.lcov, "Also write an lcov tracefile")->type_name("FILE");
  parser.add_option("--exclude", options.exclude, "Leave out these files or folders; repeatable")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  parser.add_option("--include", options.include, "Count these, whatever would leave them out")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  parser.add_option("-j,--jobs", options.jobs, "Replays at a time (one for each core)")
      ->check(CLI::Range(1, 512).description(""))
      ->type_name("N");
  const auto set_timeout = [&](double sec) { options.timeout_ms = std::llround(sec * 1000); };
  parser.add_option_function<double>("--timeout", set_timeout, "For one input (at least 5)")
      ->check(CLI::Range(0.01, 86400.0).description(""))
      ->type_name("SECONDS");
  parser.add_flag("--json", options.json, "Print JSON, with every file and function");
  parser.footer(
      "The corpus runs on the coverage family of `adarare build`. Every library that the script\n"
      "built counts, linked or not, but the harnesses and the project's tests do not. A target\n"
      "that has moved may follow --. The figures are kept in OUT for `adarare report`.\n\n"
      "Examples:\n  adarare coverage out\n"
      "  adarare coverage out --exclude third_party --lcov out.info");

  parse_with_command(parser, words, options.target);
  if (words.back() == "--" && options.target.empty()) throw CLI::RequiredError("TARGET after --");
  coverage::measure_coverage(options);
  return 0;
}

}  // namespace adarare::cli
