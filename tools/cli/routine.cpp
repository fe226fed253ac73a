#include "tools/cli/routine.h"

#include "tools/aim/aim.h"
#include "tools/launch/child.h"

namespace adarare::cli {

void add_report_options(CLI::App& parser, gate::Options& options) {
  parser.add_option("--baseline", options.baseline, "The accepted bugs, an id a line")
      ->type_name("FILE");
  parser.add_option("--sarif", options.sarif, "Write the bugs as SARIF 2.1.0")->type_name("FILE");
  parser.add_option("--junit", options.junit, "Write the outcome as JUnit XML")->type_name("FILE");
}

void add_routine_options(CLI::App& parser, RoutineOptions& options) {
  parser.add_flag("--fail-on-new-bug", options.gate.fail_on_new_bug,
                  "Replay, fuzz and triage; exit with 3 on a bug that is new or back");
  add_report_options(parser, options.gate);
  // This runs as parsing ends, before the command can fail for any other reason.
  parser.callback([&parser, &options] {
    const CLI::Option* out = parser.get_option("-o");
    gate::open_reports(options.gate, out->count() > 0 ? out->results().back() : "");
  });
  parser
      .add_option("--diff", options.diff, "Aim at the lines changed since a commit, or by a patch")
      ->type_name("REV_OR_PATCH");
}

void add_share_options(CLI::App& parser, share::Options& options) {
  const auto is_named = [](const std::string& name) { return name.empty() ? "it is empty" : ""; };
  CLI::Option* folder =
      parser.add_option("--share", options.folder, "Exchange finds with other machines through it")
          ->check(is_named)
          ->type_name("DIR");
  parser.add_option("--exchange", options.period_seconds, "The period of that (default: 60)")
      ->type_name("SECONDS")
      ->needs(folder);
  parser.add_option("--node", options.node, "This node's name there (default: from the host's)")
      ->type_name("NAME")
      ->needs(folder);
  const auto never_create = [&options] { options.may_create = false; };
  parser
      .add_flag_callback("--no-create", never_create, "If DIR is absent, wait for it to come back")
      ->needs(folder);
}

// Finds leave and imports arrive only between turns.
void shorten_turns(const CLI::App& parser, ensemble::Options& options) {
  if (!options.share.is_wanted() || parser.count("--turn") > 0) return;
  options.turn_seconds = std::clamp(options.share.step_seconds(), 0.1, options.turn_seconds);
}

int run_routine(const RoutineOptions& options, const std::filesystem::path& out,
                const Requests& harnesses, const std::function<int(const Requests&)>& fuzz) {
  const auto with_aim = [&](const aim::Fuzz& work) {
    return options.diff ? aim::fuzz_change(*options.diff, out, harnesses, work) : work(harnesses);
  };
  if (!options.gate.is_wanted()) return with_aim(fuzz);
  return gate::guard(options.gate, out, harnesses, [&](gate::Attempt& attempt) {
    return with_aim([&](const Requests& chosen) {
      for (const harness::Request& request : chosen) attempt.chosen.push_back(request.name);
      const int status = fuzz(chosen);
      attempt.was_interrupted = launch::child_was_interrupted();
      return status;
    });
  });
}

}  // namespace adarare::cli
