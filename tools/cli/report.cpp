#include "tools/results/report/report.h"

#include "tools/cli/commands.h"

namespace adarare::cli {

int run_report(CLI::App& parser, const Words& words) {
  report::Options options;
  std::optional<std::string> output;
  Words source_folders;
  parser.add_option("OUT", options.folder, "The output folder of afl-fuzz or of an ensemble")
      ->required();
  parser.add_option("-o,--output", output, "Where to write the page (OUT/report.html)")
      ->type_name("FILE");
  parser.add_flag("--json", options.json, "Print the report's data instead of writing a page");
  parser.add_flag("--replay", options.replay,
                  "Measure coverage by running the corpus on the program that OUT names");
  parser.add_option("--source", source_folders, "A folder to look for the target's source in")
      ->type_name("DIR")
      ->allow_extra_args(false);
  parser.add_flag("!--no-source", options.with_source, "Keep the source code out of the page");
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

}  // namespace adarare::cli
