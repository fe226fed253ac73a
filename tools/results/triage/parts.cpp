#include "tools/results/triage/parts.h"

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/results/triage/kept.h"

namespace adarare::triage {
namespace {

// The words that run the campaign's own target from its working folder.
Command recorded_command(const campaign::RecordedRun& run) {
  const std::string& typed = run.target.value().program;
  const std::filesystem::path& program = run.conditions.program.value();
  std::error_code absent;
  const bool works_as_typed = run.conditions.folder.empty() &&
                              equivalent(find_program(typed).value_or(""), program, absent);
  Command command = {works_as_typed ? typed : absolute(program).lexically_normal().native()};
  command.insert(command.end(), run.target->arguments.begin(), run.target->arguments.end());
  return command;
}

// Instances may fuzz different builds, or pass different arguments.
std::vector<Subject> subjects_of(const campaign::Campaign& campaign, const Command& target,
                                 const RunOptions& options) {
  std::vector<campaign::RecordedRun> runs = campaign::recorded_runs(campaign);
  if (!target.empty()) {
    runs.front().conditions.folder.clear();  // The user's paths are relative to ours.
    return {subject_under(target, runs.front().conditions, options)};
  }
  std::vector<Subject> subjects;
  std::string missing;
  for (const campaign::RecordedRun& run : runs) {
    if (!run.target) continue;
    if (!run.conditions.program) {
      missing = printable(run.target->program);
      continue;
    }
    Subject subject = subject_under(recorded_command(run), run.conditions, options);
    const auto same = std::ranges::find_if(subjects, [&](const Subject& other) {
      return other.target.command == subject.target.command &&
             other.target.variables.values() == subject.target.variables.values();
    });
    if (same != subjects.end()) continue;
    fmt::print(stderr, "Replaying on{}\n", shell_arguments(subject.target.command));
    subjects.push_back(std::move(subject));
  }
  if (subjects.empty()) {
    throw Error("{}. Name it: adarare triage {} -- TARGET [ARGUMENTS]",
                missing.empty() ? "the folder does not say which program was fuzzed"
                                : "the target, " + missing + ", is no longer there",
                shell_word(campaign.folder.native()));
  }
  if (!missing.empty()) fmt::print(stderr, "adarare: {} is no longer there.\n", missing);
  return subjects;
}

Subject harness_subject(const std::filesystem::path& out, const Part& part, const Command& bin,
                        const RunOptions& options) {
  campaign::RecordedRun run =
      part.campaign ? campaign::recorded_runs(*part.campaign).front() : kept_run(out, part.name);
  if (!run.target) throw Error("no node has said how it is run");
  if (!bin.empty()) {
    run.target.value().program = std::filesystem::path(bin.front()) / part.name;
    run.conditions.program = find_program(run.target->program);
    run.conditions.folder.clear();
  }
  if (!run.conditions.program) {
    throw Error("its program, {}, is gone", printable(run.target.value().program));
  }
  return subject_under(recorded_command(run), run.conditions, options);
}

}  // namespace

std::vector<Part> recorded_parts(const campaign::Campaign& campaign, const Command& target,
                                 const RunOptions& options) {
  if (campaign.kind != campaign::Kind::kProject) {
    return {{"", campaign, [=] { return subjects_of(campaign, target, options); }}};
  }
  if (target.size() > 1 || (!target.empty() && !std::filesystem::is_directory(target.front()))) {
    throw Error("{} is a project's folder, so only the folder of its programs may follow --.",
                printable(campaign.folder.native()));
  }
  std::vector<Part> parts;
  for (const campaign::Campaign& harness : campaign.harnesses) {
    parts.push_back({harness.name, harness});
  }
  for (const std::string& name : harnesses_with_kept_inputs(campaign.folder)) {
    if (std::ranges::find(parts, name, &Part::name) == parts.end()) parts.push_back({name});
  }
  for (Part& part : parts) {
    part.subjects = [out = campaign.folder, part, target, options] {
      return std::vector{harness_subject(out, part, target, options)};
    };
  }
  return parts;
}

}  // namespace adarare::triage
