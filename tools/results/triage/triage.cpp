#include "tools/results/triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/ensemble/store/project.h"
#include "tools/results/triage/dossier.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/kept.h"
#include "tools/results/triage/text.h"

namespace adarare::triage {
namespace {

// The Judge of each part that has something to replay and can be run, by its name.
using Judges = std::map<std::string, Judge>;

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

void add_trials(const std::filesystem::path& out, const Part& part, std::vector<Trial>& trials) {
  std::unordered_set<uint64_t> saved;
  const auto add = [&](std::vector<campaign::SavedInput> inputs, Origin origin, bool is_kept) {
    for (campaign::SavedInput& input : inputs) {
      const uint64_t key = trial_key(part.name, content_key(input.path));
      // The fuzzer may have saved the same seed.
      if (!saved.insert(key).second && is_kept) continue;
      trials.push_back({std::move(input), origin, part.name, key});
    }
  };
  if (part.campaign) {
    add(saved_crashes(*part.campaign), Origin::kCrashes, false);
    add(saved_hangs(*part.campaign), Origin::kHangs, false);
  }
  add(kept_crashes(out, part.name), Origin::kCrashes, true);
  add(kept_hangs(out, part.name), Origin::kHangs, true);
}

// The earliest first, and then the minimised inputs, which outlast the campaign's own files.
std::vector<Trial> gather_trials(const std::filesystem::path& out, const std::vector<Part>& parts,
                                 const std::vector<Bug>& known) {
  std::vector<Trial> trials;
  for (const Part& part : parts) add_trials(out, part, trials);
  // Copying a folder can give every file the same date, which leaves the time in its name.
  std::ranges::stable_sort(trials, {}, [](const Trial& trial) {
    return std::pair(trial.input.modified_ms / 1000, trial.input.run_time_ms.value_or(0));
  });
  for (const Bug& bug : known) {
    const std::filesystem::path file = BugFiles(out).stored_input(bug);
    if (!is_plain_file(file)) continue;
    trials.push_back({{.path = file, .size = file_size(file), .modified_ms = unix_ms_now()},
                      Origin::kMinimized,
                      bug.harness,
                      trial_key(bug.harness, content_key(file))});
  }
  return trials;
}

void give_up_on(const std::string& harness, const std::string& reason, Outlook& outlook) {
  fmt::print(stderr, "adarare: the inputs of {} are not replayed: {}\n", printable(harness),
             printable(reason));
  outlook.viewpoints.erase(harness);
  outlook.unchecked[harness] = printable(reason);
}

// Setting a harness up reads all its builds, and most harnesses have nothing to replay.
void seat_judges(const std::vector<Part>& parts, const std::vector<Trial>& trials,
                 const std::vector<Bug>& known, const Options& options, Judges& judges,
                 Outlook& outlook) {
  std::set<std::string> wanted;
  for (const Bug& bug : known) wanted.insert(bug.harnesses.begin(), bug.harnesses.end());
  for (const Trial& trial : trials) wanted.insert(trial.harness);
  const std::filesystem::path start = store::is_project(options.folder)
                                          ? store::read_project(options.folder).directory
                                          : std::string();
  for (const Part& part : parts) {
    if (!part.name.empty() && !wanted.contains(part.name)) continue;
    try {
      const std::vector<Subject> subjects = part.subjects();
      for (const Subject& subject : subjects) {
        if (part.campaign) refuse_to_share_input_file(*part.campaign, subject.target);
      }
      const Judge& judge =
          judges.try_emplace(part.name, subjects, options.runs, Home{part.name, start})
              .first->second;
      outlook.viewpoints[part.name] = {judge.sanitizers(),
                                       content_key(subjects.front().target.program)};
    } catch (const Error& problem) {
      if (part.name.empty()) throw;
      give_up_on(part.name, problem.what(), outlook);
    }
  }
}

size_t jobs_of(const Judges& judges) { return judges.empty() ? 1 : judges.begin()->second.jobs(); }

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
                                  Judges& judges) {
  std::unordered_map<uint64_t, Suspicion> suspicions;
  for (const Bug& bug : known) {
    for (const uint64_t hash : bug.input_hashes) {
      Suspicion& suspicion = suspicions[hash];
      suspicion.hangs = suspicion.hangs || (bug.failure.is_hang() && bug.still_fails());
      suspicion.needs_checks = suspicion.needs_checks || bug.needs_checks;
    }
  }
  std::map<std::string, std::vector<const Trial*>> by_harness;
  for (const Trial& trial : trials) {
    by_harness[trial.harness].push_back(&trial);
    suspicions.emplace(trial.hash, Suspicion{trial.origin == Origin::kHangs, true});
  }
  std::vector<const Trial*> distinct;
  std::unordered_map<uint64_t, size_t> index_of;
  std::map<std::string, std::atomic<size_t>> left;
  for (const auto& [harness, own] : by_harness) {
    for (const Trial* trial : own) {
      if (!index_of.emplace(trial->hash, distinct.size()).second) continue;
      distinct.push_back(trial);
      ++left[harness];
    }
  }
  std::vector<Verdict> verdicts(distinct.size());
  in_parallel(distinct.size(), jobs_of(judges), "Replayed", [&](size_t i) {
    const Trial& trial = *distinct[i];
    Judge& judge = judges.at(trial.harness);
    verdicts[i] = judge.judge(trial.input.path, suspicions.at(trial.hash));
    if (--left.at(trial.harness) == 0 && judges.size() > 1) judge.rest();
  });
  for (Trial& trial : trials) trial.verdict = &verdicts[index_of.at(trial.hash)];
  return verdicts;
}

// Drops the trials of a harness that started for none of them.
void check_starts(std::vector<Trial>& trials, Outlook& outlook) {
  std::map<std::string, std::vector<Verdict>> by_harness;
  for (const Trial& trial : trials) by_harness[trial.harness].push_back(*trial.verdict);
  for (const auto& [harness, verdicts] : by_harness) {
    try {
      check_that_it_started(verdicts);
    } catch (const Error& problem) {
      if (harness.empty()) throw;
      give_up_on(harness, problem.what(), outlook);
    }
  }
  std::erase_if(trials,
                [&](const Trial& trial) { return outlook.unchecked.contains(trial.harness); });
}

void complete_dossiers(Grouping& grouping, Judges& judges, const Options& options) {
  constexpr double kDefaultMinimizeSec = 20;
  const std::vector<const Trial*>& examples = grouping.examples;
  const size_t count = std::ranges::find(examples, nullptr) - examples.begin();
  const double share_sec = options.minimize_sec.value_or(kDefaultMinimizeSec) *
                           static_cast<double>(std::min(jobs_of(judges), count)) /
                           static_cast<double>(std::max<size_t>(count, 1));
  std::vector<std::string> problems(count);
  in_parallel(count, jobs_of(judges), "Minimised", [&](size_t i) {
    Bug& bug = grouping.findings.bugs[i];
    Judge& judge = judges.at(bug.harness);
    // An earlier triage's work goes on only if the user gives it time.
    const bool is_done =
        examples[i]->origin == Origin::kMinimized && (bug.is_minimal || !options.minimize_sec);
    problems[i] = complete_dossier(bug, *examples[i], judge, BugFiles(options.folder),
                                   std::chrono::duration<double>(is_done ? 0 : share_sec));
    if (judges.size() > 1) judge.rest();
  });
  std::erase(problems, "");
  if (problems.empty()) return;
  fmt::print(stderr, "adarare: the bugs' files are missing: {}\n", printable(problems.front()));
}

// The largest input is the likeliest to last, and the minimised one may only just pass the short
// limit.
void confirm_hangs(Grouping& grouping, const std::vector<Trial>& trials, Judges& judges,
                   const Options& options) {
  std::vector<std::pair<Bug*, const Trial*>> hangs;
  for (size_t i = 0; i < grouping.examples.size(); ++i) {
    Bug& bug = grouping.findings.bugs[i];
    const Trial* largest = grouping.examples[i];
    if (largest == nullptr || !largest->verdict->hung() || !options.wants_long_run(bug)) continue;
    for (const Trial& trial : trials) {
      const bool is_of_bug =
          trial.verdict->hung() && trial.verdict->failure->id == largest->verdict->failure->id;
      if (is_of_bug && trial.input.size > largest->input.size) largest = &trial;
    }
    hangs.emplace_back(&bug, largest);
  }
  in_parallel(hangs.size(), jobs_of(judges), "Timed", [&](size_t i) {
    const auto& [bug, trial] = hangs[i];
    const Verdict& first = *trial->verdict;
    const Verdict again =
        judges.at(trial->harness).run(trial->input.path, *first.build, first.checks, false);
    if (!again.failure) bug->evidence = Evidence::kOnlySlow;
  });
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

Findings triage_parts(const std::vector<Part>& parts, const Options& options) {
  const std::filesystem::path& out = options.folder;
  std::vector<Bug> known = known_bugs(out);
  std::vector<Trial> trials = gather_trials(out, parts, known);
  migrate(known, trials);

  Judges judges;
  Outlook outlook = {.frames = options.runs.frames};
  seat_judges(parts, trials, known, options, judges, outlook);
  std::erase_if(trials, [&](const Trial& trial) { return !judges.contains(trial.harness); });
  const std::vector<Verdict> verdicts = judge_trials(trials, known, judges);
  check_starts(trials, outlook);
  Grouping grouping = group_trials(trials, known, outlook);
  if (options.wants_long_run) confirm_hangs(grouping, trials, judges, options);
  complete_dossiers(grouping, judges, options);

  const Findings& findings = grouping.findings;
  try {
    replace_file(out / kBugsFile, findings_json(findings), Survives::kPowerCut);
    remove_superseded_reports(known, findings, BugFiles(out));
  } catch (const Error& problem) {
    fmt::print(stderr, "adarare: {}, so `adarare report` will not show these bugs.\n",
               problem.what());
  }
  return std::move(grouping.findings);
}

Findings triage_campaign(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  Findings findings = triage_parts(recorded_parts(campaign, options.target, options.runs), options);
  print_now(options.json ? findings_json(findings) : findings_text(findings));
  return findings;
}

}  // namespace adarare::triage
