#include "tools/results/inspect/inspect.h"

#include "libadarare/support/display.h"
#include "tools/cli/commands.h"

namespace adarare::cli {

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
