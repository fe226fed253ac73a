#include "tools/cli/commands.h"
#include "tools/results/status/show.h"

namespace adarare::cli {

int run_status(CLI::App& parser, const Words& words) {
  status::Options options;
  parser.add_option("OUT", options.folder, "The output folder of afl-fuzz or of an ensemble")
      ->required();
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

}  // namespace adarare::cli
