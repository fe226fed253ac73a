#include "tools/results/gate/effort.h"

#include <algorithm>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/support/dates.h"
#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/project.h"

namespace adarare::gate {
namespace {

// Its count of executions starts again or goes on, as the campaign does, so the date must tell.
int64_t mark_of_afl(const afl::FuzzArguments& arguments, const std::filesystem::path& out) {
  const std::string name =
      arguments.value_of('M').value_or(arguments.value_of('S').value_or("default"));
  const std::filesystem::path instance = out / name.substr(0, name.find(':'));
  if (afl::FuzzerStats(instance).count("execs_done").value_or(0) == 0) return 0;
  return modified_ms(instance / "fuzzer_stats").value_or(0);
}

// Not every engine counts its executions.
int64_t turns_with_work(const std::filesystem::path& out) {
  if (!is_plain_file(out / store::kDecisionsFile)) return 0;
  int64_t turns = 0;
  store::DecisionReader log(out);
  for (store::TurnRecord turn; log.next(turn);) {
    if (turn.executions > 0 || turn.outcome.new_paths > 0) ++turns;
  }
  return turns;
}

// Returns how the project's or the ensemble's run ended.
std::string read_ending(const std::filesystem::path& out, Outcome& outcome) {
  if (store::is_ensemble(out)) return store::read_manifest(out).ending;
  if (!store::is_project(out)) return "";
  const store::ProjectManifest manifest = store::read_project(out);
  for (const store::ProjectHarness& entry : manifest.harnesses) {
    const auto own = std::ranges::find(outcome.harnesses, entry.name, &HarnessOutcome::name);
    if (entry.problem.empty() || own == outcome.harnesses.end()) continue;
    own->problems.push_back("it could not be fuzzed: " + entry.problem);
  }
  return manifest.ending;
}

}  // namespace

int64_t mark_of_fuzzing(const Options& options, const harness::Request& request) try {
  return options.afl ? mark_of_afl(*options.afl, request.out) : turns_with_work(request.out);
} catch (const Error&) {
  return 0;  // The fuzzing itself reports a damaged log.
}

std::vector<bool> check_effort(const Options& options, const std::filesystem::path& out,
                               const std::vector<harness::Request>& harnesses,
                               const std::vector<int64_t>& marks, const Attempt& attempt,
                               Outcome& outcome) {
  // After an Error, the folder may tell of an earlier run.
  const bool has_ended = !attempt.chosen.empty() && outcome.problems.empty();
  if (attempt.was_interrupted ||
      (has_ended && !options.afl && read_ending(out, outcome) == "interrupted")) {
    outcome.problems.emplace_back("the fuzzing was interrupted");
  }
  std::vector<bool> was_fuzzed(harnesses.size());
  for (size_t i = 0; i < harnesses.size(); ++i) {
    const int64_t mark = mark_of_fuzzing(options, harnesses[i]);
    was_fuzzed[i] = mark != 0 && mark != marks[i];
    if (was_fuzzed[i]) continue;
    const bool was_chosen =
        std::ranges::find(attempt.chosen, harnesses[i].name) != attempt.chosen.end();
    outcome.harnesses[i].not_fuzzed = was_chosen || !outcome.problems.empty()
                                          ? "replayed, but not fuzzed in this run"
                                          : "replayed, but not fuzzed: it cannot reach the change";
  }
  if (has_ended && std::find(was_fuzzed.begin(), was_fuzzed.end(), true) == was_fuzzed.end()) {
    outcome.problems.emplace_back(
        "the fuzzing made no executions. See its messages above, or raise -V.");
  }
  return was_fuzzed;
}

}  // namespace adarare::gate
