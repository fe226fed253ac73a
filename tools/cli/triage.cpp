#include "tools/results/triage/triage.h"

#include <sched.h>

#include <cmath>

#include "tools/cli/commands.h"

namespace adarare::cli {

int run_triage(CLI::App& parser, const Words& words) {
  triage::Options options;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) options.jobs = CPU_COUNT(&cores);
  double timeout_sec = options.limits.timeout_ms / 1000.0;

  parser.add_option("OUT", options.folder, "The output folder of afl-fuzz or of an ensemble")
      ->required();
  parser.add_option("--frames", options.frames, "Frames that tell bugs apart (1)")
      ->check(CLI::Range(1, 256).description(""))
      ->type_name("N");
  parser.add_option("-j,--jobs", options.jobs, "Replays at a time (one for each core)")
      ->check(CLI::Range(1, 512).description(""))
      ->type_name("N");
  parser.add_option("--timeout", timeout_sec, "For one replay (10)")
      ->check(CLI::Range(0.01, 86400.0).description(""))
      ->type_name("SECONDS");
  parser.add_option("--memory", options.limits.memory_mb, "Resident limit; 0 for none (2048)")
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->type_name("MB");
  parser.add_flag("--json", options.json, "Print JSON");
  parser.footer(
      "After -- comes the target, with its arguments. @@ stands for the input's file; without it, "
      "the\ninput is standard input. A build with ASan tells the most.\n\n"
      "Example:\n  adarare triage out -- ./target @@");

  parse_with_command(parser, words, options.target);
  if (options.target.empty()) throw CLI::RequiredError("-- TARGET");
  options.limits.timeout_ms = std::llround(timeout_sec * 1000);
  triage::triage_campaign(options);
  return 0;
}

}  // namespace adarare::cli
