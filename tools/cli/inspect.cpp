#include "tools/results/inspect/inspect.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "libadarare/support/error.h"
#include "tools/cli/commands.h"

namespace adarare::cli {

int run_inspect(CLI::App& parser, const Words& words) {
  inspect::Options options;
  std::string program;
  parser.add_option("BINARY", program, "A program or shared library. It is read, not run")
      ->required();
  parser.add_flag("--json", options.json, "Print JSON, which lists every clone");
  parser.add_flag("--all", options.all, "List every clone, not just those that cost the most");
  parser.add_flag("--edges", options.edges, "Also list every edge, with its source line");
  parser.footer("Example:\n  adarare inspect ./target");
  parse(parser, words);
  options.program = program;
  if (std::fputs(inspect::describe(options).c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw Error("cannot write the output: {}", std::strerror(errno));
  }
  return 0;
}

}  // namespace adarare::cli
