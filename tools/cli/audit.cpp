#include "tools/cli/commands.h"
#include "tools/results/audit/command.h"

namespace adarare::cli {

int run_audit(CLI::App& parser, const Words& words) {
  audit_command::Options options;
  parser.add_option("OUT", options.folder, "The output folder of afl-fuzz or of an ensemble")
      ->required();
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

}  // namespace adarare::cli
