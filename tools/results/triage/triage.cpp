#include "tools/results/triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/triage/dossier.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/text.h"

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
std::vector<Subject> subjects_of(const campaign::Campaign& campaign, const Options& options) {
  std::vector<campaign::RecordedRun> runs = campaign::recorded_runs(campaign);
  if (!options.target.empty()) {
    runs.front().conditions.folder.clear();  // The user's paths are relative to ours.
    return {subject_under(options.target, runs.front().conditions, options.runs)};
  }
  std::vector<Subject> subjects;
  std::string missing;
  for (const campaign::RecordedRun& run : runs) {
    if (!run.target) continue;
    if (!run.conditions.program) {
      missing = printable(run.target->program);
      continue;
    }
    Subject subject = subject_under(recorded_command(run), run.conditions, options.runs);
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

// A damaged file is kept, since it may be all that is left of some bugs.
std::vector<Bug> known_bugs(const std::filesystem::path& out) {
  try {
    return read_findings(out).value_or(Findings()).bugs;
  } catch (const NewerFindings&) {
    throw;
  } catch (const Error&) {
    std::filesystem::path kept;
    for (int number = 1; kept.empty() || exists(kept); ++number) {
      kept = out / fmt::format("{}.aside.{}", kBugsFile, number);
    }
    rename(out / kBugsFile, kept);
    fmt::print(stderr, "adarare: the stored bugs cannot be read. They are kept as {}.\n",
               printable(kept.native()));
    return {};
  }
}

// A file that cannot be read equals no other, and its replay says what is wrong with it.
uint64_t content_key(const std::filesystem::path& file) {
  try {
    return hash_file(file);
  } catch (const Error&) {
    return hash_bytes(file.string());
  }
}

// The earliest first, and then the minimised inputs, which outlast the campaign's own files.
std::vector<Trial> gather_trials(const campaign::Campaign& campaign,
                                 const std::vector<Bug>& known) {
  std::vector<Trial> trials;
  for (auto& input : saved_crashes(campaign)) trials.push_back({input, Origin::kCrashes});
  for (auto& input : saved_hangs(campaign)) trials.push_back({input, Origin::kHangs});
  // Copying a folder can give every file the same date, which leaves the time in its name.
  std::ranges::stable_sort(trials, {}, [](const Trial& trial) {
    return std::pair(trial.input.modified_ms / 1000, trial.input.run_time_ms.value_or(0));
  });
  for (const Bug& bug : known) {
    const std::filesystem::path file = BugFiles(campaign.folder).stored_input(bug);
    if (!is_plain_file(file)) continue;
    trials.push_back({{.path = file, .size = file_size(file), .modified_ms = unix_ms_now()},
                      Origin::kMinimized});
  }
  for (Trial& trial : trials) trial.hash = content_key(trial.input.path);
  return trials;
}

// The first release knew a bug's inputs only by name. It reported huge allocations and undefined
// behaviour, but not leaks.
void migrate(std::vector<Bug>& known, const std::vector<Trial>& trials) {
  std::unordered_map<std::string, uint64_t> hashes;
  for (const Trial& trial : trials) {
    hashes.emplace(printable(trial.input.path.filename().native()), trial.hash);
  }
  for (Bug& bug : known) {
    if (!bug.input_hashes.empty()) continue;
    bug.needs_checks = !bug.failure.fault.starts_with("SIG") && !bug.failure.message.empty() &&
                       bug.failure.message.find("AddressSanitizer") == std::string::npos;
    bug.needs_checks = bug.needs_checks || bug.failure.fault == kOutOfMemory;
    for (const std::filesystem::path input : bug.inputs) {
      if (hashes.contains(input.filename())) bug.input_hashes.insert(hashes.at(input.filename()));
    }
  }
}

// One verdict for each distinct input. A known one runs with the checks that it needed before, so
// that what the campaign survived does not stand in the way of its being fixed.
std::vector<Verdict> judge_trials(std::vector<Trial>& trials, const std::vector<Bug>& known,
                                  Judge& judge) {
  std::unordered_map<uint64_t, Suspicion> suspicions;
  for (const Bug& bug : known) {
    for (const uint64_t hash : bug.input_hashes) {
      Suspicion& suspicion = suspicions[hash];
      suspicion.hangs = suspicion.hangs || (bug.failure.is_hang() && bug.still_fails());
      suspicion.needs_checks = suspicion.needs_checks || bug.needs_checks;
    }
  }
  std::vector<const Trial*> distinct;
  std::unordered_map<uint64_t, size_t> index_of;
  for (const Trial& trial : trials) {
    if (index_of.emplace(trial.hash, distinct.size()).second) distinct.push_back(&trial);
    suspicions.emplace(trial.hash, Suspicion{trial.origin == Origin::kHangs, true});
  }
  std::vector<Verdict> verdicts(distinct.size());
  in_parallel(distinct.size(), judge.jobs(), "Replayed", [&](size_t i) {
    verdicts[i] = judge.judge(distinct[i]->input.path, suspicions.at(distinct[i]->hash));
  });
  check_that_it_started(verdicts);
  for (Trial& trial : trials) trial.verdict = &verdicts[index_of.at(trial.hash)];
  return verdicts;
}

void complete_dossiers(Grouping& grouping, Judge& judge, const Options& options) {
  constexpr double kDefaultMinimizeSec = 20;
  const std::vector<const Trial*>& examples = grouping.examples;
  const size_t count = std::ranges::find(examples, nullptr) - examples.begin();
  const double share_sec = options.minimize_sec.value_or(kDefaultMinimizeSec) *
                           static_cast<double>(std::min(judge.jobs(), count)) /
                           static_cast<double>(std::max<size_t>(count, 1));
  std::vector<std::string> problems(count);
  in_parallel(count, judge.jobs(), "Minimised", [&](size_t i) {
    Bug& bug = grouping.findings.bugs[i];
    // An earlier triage's work goes on only if the user gives it time.
    const bool is_done =
        examples[i]->origin == Origin::kMinimized && (bug.is_minimal || !options.minimize_sec);
    problems[i] = complete_dossier(bug, *examples[i], judge, BugFiles(options.folder),
                                   std::chrono::duration<double>(is_done ? 0 : share_sec));
  });
  std::erase(problems, "");
  if (problems.empty()) return;
  fmt::print(stderr, "adarare: the bugs' files are missing: {}\n", printable(problems.front()));
}

// A bug that goes on under another id would otherwise be reported twice.
void remove_superseded_reports(const std::vector<Bug>& known, const Findings& findings,
                               const BugFiles& files) {
  for (const Bug& bug : known) {
    std::error_code ignored;
    if (std::ranges::find(findings.bugs, bug.id, &Bug::id) != findings.bugs.end()) continue;
    remove(files.markdown(bug), ignored);
  }
}

}  // namespace

bool triage_campaign(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  const std::vector<Subject> subjects = subjects_of(campaign, options);
  for (const Subject& subject : subjects) refuse_to_share_input_file(campaign, subject.target);
  std::vector<Bug> known = known_bugs(campaign.folder);
  std::vector<Trial> trials = gather_trials(campaign, known);
  migrate(known, trials);

  Judge judge(subjects, options.runs);
  const std::vector<Verdict> verdicts = judge_trials(trials, known, judge);
  Grouping grouping = group_trials(
      trials, known,
      {judge.sanitizers(), options.runs.frames, content_key(subjects.front().target.program)});
  complete_dossiers(grouping, judge, options);

  const Findings& findings = grouping.findings;
  const std::string json = findings_json(findings);
  try {
    replace_file(campaign.folder / kBugsFile, json, Survives::kPowerCut);
    remove_superseded_reports(known, findings, BugFiles(campaign.folder));
  } catch (const Error& problem) {
    fmt::print(stderr, "adarare: {}, so `adarare report` will not show these bugs.\n",
               problem.what());
  }
  print_now(options.json ? json : findings_text(findings));
  return std::ranges::any_of(findings.bugs, &Bug::has_regressed);
}

}  // namespace adarare::triage
