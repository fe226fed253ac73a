#include "tools/results/cmin/cmin.h"

#include "tools/cli/commands.h"

namespace adarare::cli {
namespace {

constexpr const char* kCminHelp =
    R"(The target and its arguments follow --, with @@ for the input's file. The sources are never
changed. Inputs that crash or hang go to DIR/.crashes/ and DIR/.hangs/, which fuzzers pass over.

Example:
  adarare cmin -o smaller corpus out -- bin/TARGET)";

}  // namespace

int run_cmin(CLI::App& parser, const Words& words) {
  cmin::Options options;
  Words sources;
  parser.add_option("FOLDERS", sources, "Folders of inputs, campaigns, or a project's folder")
      ->required();
  parser.add_option("-o", options.out, "A new or empty folder for the result")
      ->type_name("DIR")
      ->required();
  parser.add_option("-j,--jobs", options.jobs, "Runs at a time (one for each core)")
      ->check(CLI::Range(1, 512).description(""))
      ->type_name("N");
  parser.add_flag("-e,--edges-only", options.edges_only, "Keep edges, but not their hit counts");
  parser.add_option("-t", options.timeout_ms, "The time limit of one run (1000, or a campaign's)")
      ->check(CLI::Range(5, 3'600'000).description(""))
      ->type_name("MS");
  parser.add_option("-m", options.memory_mb, "The target's memory limit, or none (2048)")
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->type_name("MIB")
      ->transform(none_as_zero);
  parser.add_flag("--json", options.json, "Print JSON");
  parser.footer(kCminHelp);

  parse_with_command(parser, words, options.target);
  if (options.target.empty()) throw CLI::RequiredError("-- TARGET");
  options.sources.assign(sources.begin(), sources.end());
  cmin::run(options);
  return 0;
}

}  // namespace adarare::cli
