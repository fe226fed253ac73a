#include "tools/results/triage/dossier.h"

#include "libadarare/support/display.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/minimize.h"

namespace adarare::triage {
namespace {

// The twin's file is temporary, so only `adarare replay` can run it again.
std::string replay_command(const exec::Target& program, const std::filesystem::path& input,
                           bool needs_checks) {
  std::string line;
  if (!program.folder.empty()) line = fmt::format("cd {} && ", shell_word(program.folder.native()));
  for (const auto& [name, value] : program.variables.values()) {
    line += fmt::format("{}={} ", name, shell_word(value));
  }
  Command words = {program.folder.empty() ? input : absolute(input)};
  if (needs_checks) words.emplace_back("--strict");
  if (!program.input_file.empty()) words.insert(words.end(), {"-f", program.input_file});
  words.emplace_back("--");
  return line + "adarare replay" + shell_arguments(words) + shell_arguments(program.command);
}

std::string note_on_sparing(const Build& spared) {
  if (spared.origin->target.address_limit != 0) {
    return "It shows only under the campaign's memory limit (-m), which ASan cannot have.";
  }
  if (!spared.is_twin()) {
    return "It does not show in the ASan build. Suspect an uninitialised read, the layout of "
           "memory or the compiler.";
  }
  return "It shows only in the instrumented build, not in the twin, which has ASan and no coverage "
         "code. The instrumentation may be at fault, or else an uninitialised read or the layout "
         "of memory. Try an ordinary build before you report it.";
}

bool shows_same_bug(const Verdict& verdict, const Failure& wanted) {
  return verdict.failure && verdict.failure->id == wanted.id &&
         verdict.failure->severity.level >= wanted.severity.level;
}

// Leaves the result in `file`, and its verdict in `verdict`.
Minimized minimize_example(const Trial& example, Judge& judge, const std::filesystem::path& file,
                           std::chrono::duration<double> time, Verdict& verdict) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  const Verdict& first = *example.verdict;
  const auto still_fails = [&](const std::string& input, bool is_brief) {
    replace_file(file, input);
    Verdict tried = judge.run(file, *first.build, first.checks, is_brief);
    if (!shows_same_bug(tried, *first.failure)) return false;
    verdict = std::move(tried);
    return true;
  };
  Minimized result = minimize(
      read_file(example.input.path, SIZE_MAX),
      [&](const std::string& input) { return still_fails(input, true); },
      [&] { return std::chrono::steady_clock::now() < deadline && !interruption(); });
  // Until then the report may be that of another input. A hang has none that is worth the wait.
  if (verdict.failure == first.failure && !first.hung()) still_fails(result.input, false);
  replace_file(file, result.input);
  return result;
}

}  // namespace

std::string complete_dossier(Bug& bug, const Trial& example, Judge& judge, const BugFiles& files,
                             std::chrono::duration<double> time_to_minimize) {
  const ScratchFolder scratch;
  const Build& build = *example.verdict->build;
  const std::filesystem::path input =
      files.input(bug, std::filesystem::path(build.target.input_name).extension());
  const std::filesystem::path draft = scratch.path() / input.filename();
  Verdict verdict = *example.verdict;
  const Minimized minimized = minimize_example(example, judge, draft, time_to_minimize, verdict);
  const bool was_minimal = bug.is_minimal && example.origin == Origin::kMinimized;

  bug.failure = *verdict.failure;
  bug.build = build.name;
  bug.needs_checks = verdict.checks.huge_allocations;
  bug.minimized_size = minimized.input.size();
  bug.is_minimal = minimized.is_minimal || was_minimal;
  bug.input_hashes.insert(trial_key(example.harness, hash_bytes(minimized.input)));
  bug.notes.clear();
  const Build* spared = example.verdict->spared;
  bug.only_instrumented = example.verdict->is_only_instrumented();
  if (spared != nullptr) bug.notes.push_back(note_on_sparing(*spared));
  if (bug.only_instrumented) {
    bug.failure.severity = {Level::kUnknown, "it may not be a bug in the target at all"};
  }
  const Verdict plain = build.is_program() ? verdict : judge.run(draft, *build.origin, {}, true);
  if (!plain.failure)
    bug.notes.emplace_back("Without a sanitizer, the program survives this input.");

  std::string problem;
  try {
    create_directories(input.parent_path());
    replace_file(input, minimized.input, Survives::kPowerCut);
    bug.minimized = printable(input.native());
    replace_file(files.markdown(bug), bug_markdown(bug, minimized.input, verdict));
    bug.markdown = printable(files.markdown(bug).native());
  } catch (const std::runtime_error& failure) {
    problem = failure.what();
    bug.minimized = bug.markdown = "";
  }
  const std::filesystem::path& shown = problem.empty() ? input : example.input.path;
  if (!build.is_twin()) {
    bug.command = build.target.shell_command(shown, verdict.checks, bug.failure.reporter);
  } else if (plain.failure && plain.failure->id == bug.failure.id) {
    bug.command = build.origin->target.shell_command(shown, {}, "");
  } else {
    bug.command = replay_command(build.origin->target, shown, bug.needs_checks);
  }
  return problem;
}

}  // namespace adarare::triage
