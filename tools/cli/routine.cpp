#include "tools/cli/routine.h"

#include "tools/aim/aim.h"

namespace adarare::cli {

void add_routine_options(CLI::App& parser, RoutineOptions& options) {
  parser.add_flag("--fail-on-new-bug", options.gate.fail_on_new_bug,
                  "Replay, fuzz and triage; exit with 3 on a bug that is new or back");
  parser.add_option("--baseline", options.gate.baseline, "The accepted bugs, an id a line")
      ->type_name("FILE");
  parser.add_option("--sarif", options.gate.sarif, "Write the bugs as SARIF 2.1.0")
      ->type_name("FILE");
  parser.add_option("--junit", options.gate.junit, "Write the outcome as JUnit XML")
      ->type_name("FILE");
  parser
      .add_option("--diff", options.diff, "Aim at the lines changed since a commit, or by a patch")
      ->type_name("REV_OR_PATCH");
}

int run_routine(const RoutineOptions& options, const std::filesystem::path& out,
                const Requests& harnesses, const std::function<int(const Requests&)>& fuzz) {
  const auto fuzz_with_aim = [&] {
    return options.diff ? aim::fuzz_change(*options.diff, out, harnesses, fuzz) : fuzz(harnesses);
  };
  if (!options.gate.is_wanted()) return fuzz_with_aim();
  return gate::guard(options.gate, out, harnesses, fuzz_with_aim);
}

}  // namespace adarare::cli
