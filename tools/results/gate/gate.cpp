#include "tools/results/gate/gate.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <exception>
#include <random>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/project.h"
#include "tools/results/gate/effort.h"
#include "tools/results/gate/precheck.h"
#include "tools/results/gate/reports.h"
#include "tools/results/triage/jobs.h"
#include "tools/results/triage/triage.h"

namespace adarare::gate {
namespace {

namespace fs = std::filesystem;

constexpr int kBroken = 1;
constexpr int kBugFound = 3;

bool holds_nothing(const fs::path& folder) {
  std::error_code absent;
  return !exists(folder, absent) || (is_directory(folder, absent) && fs::is_empty(folder, absent));
}

void write_report(const char* option, const fs::path& file, const std::string& text) try {
  if (file.empty()) throw Error("its name is empty");
  if (exists(file) && !is_regular_file(file)) throw Error("it is not a plain file");
  const fs::path real = weakly_canonical(absolute(file));
  create_directories(real.parent_path());
  replace_file(real, text);
} catch (const std::runtime_error& failure) {
  throw Error("{} {}: {}. Name a file that can be written.", option, printable(file.native()),
              printable(failure.what()));
}

// A failure of one does not leave the other as it was.
void write_reports(const Options& options, const Outcome& outcome) {
  std::exception_ptr failure;
  try {
    if (options.junit) write_report("--junit", *options.junit, junit_report(outcome));
  } catch (const Error&) {
    failure = std::current_exception();
  }
  fs::path repository = triage::repository_around(fs::current_path());
  if (repository.empty()) repository = fs::current_path();
  if (options.sarif) write_report("--sarif", *options.sarif, sarif_report(outcome, repository));
  if (failure) std::rethrow_exception(failure);
}

// Writes the error into the reports on its way out.
template <typename Work>
auto or_report(const Options& options, Work work) try {
  return work();
} catch (const std::exception& failure) {
  write_reports(options, {.problems = {failure.what()}});
  throw;
}

Baseline baseline_of(const Options& options) {
  return options.baseline ? Baseline(*options.baseline) : Baseline();
}

// Returns the exit status that --fail-on-new-bug gives.
int conclude(const Options& options, const Outcome& outcome) {
  fmt::print(stderr, "{}", outcome_text(outcome, options.baseline.value_or("")));
  const bool has_bug = outcome.count(Standing::kFails) > 0;
  try {
    write_reports(options, outcome);
  } catch (const Error& failure) {
    if (!has_bug || !options.fail_on_new_bug) throw;
    fmt::print(stderr, "adarare: {}\n", failure.what());
  }
  return has_bug ? kBugFound : outcome.all_problems().empty() ? 0 : kBroken;
}

// A replay catches these. Until the fuzzing has handlers of its own, they must end us as usual.
class RestoredSignals {
 public:
  RestoredSignals() {
    for (auto& [signal, action] : actions_) sigaction(signal, nullptr, &action);
  }
  RestoredSignals(const RestoredSignals&) = delete;
  RestoredSignals& operator=(const RestoredSignals&) = delete;
  ~RestoredSignals() {
    for (const auto& [signal, action] : actions_) sigaction(signal, &action, nullptr);
  }

 private:
  std::array<std::pair<int, struct sigaction>, 3> actions_ = {
      {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}}};
};

class GuardedRun {
 public:
  GuardedRun(const Options& options, fs::path out, const std::vector<harness::Request>& harnesses)
      : options_(options),
        out_(std::move(out)),
        harnesses_(harnesses),
        baseline_(baseline_of(options)),
        checks_(harnesses.size()) {
    triage::find_symbolizer();  // Its absence would otherwise show only after the fuzzing.
    for (const harness::Request& request : harnesses) {
      outcome_.harnesses.push_back({request.name, request.target.front()});
    }
  }

  void replay() {
    std::vector<triage::Bug> known;
    try {
      if (owns_folder()) known = triage::read_findings(out_).value_or(triage::Findings()).bugs;
    } catch (const triage::NewerFindings&) {
      throw;
    } catch (const Error&) {
      outcome_.notes.emplace_back("the stored bugs were damaged, so none can be told to be back");
    }
    fmt::print(stderr, "adarare: gate: replaying the reproducers, seeds and corpus of {}\n",
               counted(harnesses_.size(), "harness", "es"));
    const RestoredSignals signals;
    triage::in_parallel(harnesses_.size(), triage::usable_cores(), "Checked", [&](size_t i) {
      checks_[i] = precheck(options_, out_, harnesses_[i], known, outcome_.harnesses[i]);
    });
  }

  void fuzz(const std::function<int(Attempt&)>& work) {
    const auto cannot_run = [](const HarnessOutcome& harness) {
      return harness.replayed == 0 && !harness.problems.empty();
    };
    if (options_.fail_on_new_bug && std::ranges::all_of(outcome_.harnesses, cannot_run)) return;
    std::vector<int64_t> marks;
    marks.reserve(harnesses_.size());
    for (const harness::Request& request : harnesses_) {
      marks.push_back(mark_of_fuzzing(options_, request));
    }
    try {
      status_ = work(attempt_);
    } catch (const std::exception& failure) {
      status_ = kBroken;
      outcome_.problems.emplace_back(failure.what());
    }
    const std::vector<bool> was_fuzzed =
        check_effort(options_, out_, harnesses_, marks, attempt_, outcome_);
    if (status_ != 0 && (options_.afl || outcome_.all_problems().empty())) {
      outcome_.problems.push_back(fmt::format("the fuzzing ended with status {}", status_));
    }
    for (size_t i = 0; i < harnesses_.size(); ++i) {
      if (was_fuzzed[i] && checks_[i].may_ignore_input) check_that_input_matters(i);
    }
  }

  void triage_folder() try {
    start_skipped_project();
    // Files of ours in any other folder would make it one that no campaign can start in.
    const ScratchFolder scratch;
    const bool is_stored = owns_folder() && (options_.afl || campaign_in(out_));
    triage::Options triage = {
        .folder = is_stored ? out_ : scratch.path(),
        .runs = {.jobs = triage::usable_cores()},
        .wants_long_run = [&](const triage::Bug& bug) { return !baseline_.accepts(bug); }};
    const std::vector<triage::Part> parts = prepare_parts(triage);
    if (parts.empty()) return;
    create_directories(triage.folder);
    weigh(triage::triage_parts(parts, triage), baseline_, outcome_);
    if (is_stored || outcome_.findings.empty()) return;
    outcome_.notes.push_back(fmt::format("the bugs are not stored, as {} holds no campaign of {}",
                                         out_.native(), outcome_.harnesses.front().title()));
    for (Finding& finding : outcome_.findings) finding.bug.markdown = finding.bug.command = "";
  } catch (const std::exception& failure) {
    outcome_.problems.push_back(fmt::format("the triage failed: {}", failure.what()));
  }

  int finish() {
    outcome_.seconds = static_cast<double>(unix_ms_now() - start_ms_) / 1000;
    const int status = conclude(options_, outcome_);
    return options_.fail_on_new_bug ? status : status_;
  }

 private:
  bool is_project() const { return !harnesses_.front().name.empty(); }

  // Another target's bugs would all pass for fixed.
  bool owns_folder() const {
    if (is_project()) return store::is_project(out_);
    if (!store::is_ensemble(out_)) return options_.afl && !store::is_project(out_);
    return !options_.afl && fs::path(store::read_manifest(out_).target).filename() ==
                                outcome_.harnesses.front().program.filename();
  }

  // --diff may have skipped every harness of a new project.
  void start_skipped_project() const {
    if (!is_project() || !holds_nothing(out_)) return;
    create_directories(out_);
    store::write_project(out_, {.version = std::string(product_version()),
                                .directory = fs::current_path(),
                                .seed = std::random_device()(),
                                .created_unix_ms = unix_ms_now()});
  }

  // The usual cause is a program that prints its usage for every input.
  void check_that_input_matters(size_t index) {
    HarnessOutcome again = {harnesses_[index].name, harnesses_[index].target.front()};
    if (!precheck(options_, out_, harnesses_[index], {}, again).may_ignore_input) return;
    const std::optional<campaign::Campaign> campaign = campaign_in(harnesses_[index].out);
    if (campaign && !saved_crashes(*campaign).empty()) return;
    outcome_.harnesses[index].problems.emplace_back(
        "every input took the same path, so it may not read them. Check its arguments, and @@.");
  }

  // Keeps the suspects. The harnesses run as this command describes them, because a folder from a
  // cache may name the programs of another checkout.
  std::vector<triage::Part> prepare_parts(const triage::Options& triage) const {
    std::vector<triage::Part> parts;
    if (const auto campaign = campaign_in(triage.folder)) {
      parts = triage::recorded_parts(*campaign, {}, triage.runs);
    }
    for (triage::Part& part : parts) {
      part.subjects = []() -> std::vector<triage::Subject> {
        throw Error("this run did not start it");
      };
    }
    for (size_t i = 0; i < harnesses_.size(); ++i) {
      const harness::Request& request = harnesses_[i];
      const std::optional<campaign::Conditions>& conditions = checks_[i].conditions;
      if (!conditions && !is_project()) return {};
      if (!conditions) continue;
      triage::keep_inputs(triage.folder, request.name, checks_[i].suspects, request.target.front(),
                          *conditions);
      auto part = std::ranges::find(parts, request.name, &triage::Part::name);
      if (part == parts.end()) part = parts.insert(part, {request.name});
      part->subjects = [&request, own = *conditions, runs = triage.runs] {
        return std::vector{triage::subject_under(request.target, own, runs)};
      };
    }
    return parts;
  }

  const Options& options_;
  fs::path out_;
  const std::vector<harness::Request>& harnesses_;
  Baseline baseline_;
  int64_t start_ms_ = unix_ms_now();
  std::vector<Precheck> checks_;
  Attempt attempt_;
  int status_ = 0;  // Of the fuzzing.
  Outcome outcome_;
};

void accept_open_bugs(const triage::Findings& findings, const fs::path& file, Baseline& baseline) {
  size_t count = 0;
  for (const triage::Bug& bug : findings.bugs) {
    if (!bug.still_fails() || baseline.accepts(bug)) continue;
    baseline.add(bug);
    ++count;
  }
  if (count > 0 || !exists(file)) baseline.write(file);
  fmt::print(stderr, "adarare: added {} to {}\n", counted(count, "bug"), printable(file.native()));
}

// A project may have lost some harnesses. If it has lost them all, nothing was checked.
Outcome recorded_harnesses(const triage::Options& triage) {
  const campaign::Campaign campaign = campaign::open_campaign(triage.folder);
  Outcome outcome;
  size_t gone = 0;
  for (const triage::Part& part : triage::recorded_parts(campaign, triage.target, triage.runs)) {
    HarnessOutcome& harness = outcome.harnesses.emplace_back(HarnessOutcome{part.name, part.name});
    try {
      harness.program = part.subjects().front().target.program;
    } catch (const Error& problem) {
      harness.not_fuzzed = problem.what();
      ++gone;
    }
  }
  if (gone > 0 && gone == outcome.harnesses.size()) {
    outcome.problems.emplace_back("no harness's program is there. Name their folder after --.");
  }
  return outcome;
}

}  // namespace

void open_reports(const Options& options, const fs::path& out) {
  std::set<fs::path> files;
  for (const std::optional<std::string>& file : {options.baseline, options.sarif, options.junit}) {
    std::error_code reported_later;
    if (!file || file->empty()) continue;
    if (files.insert(weakly_canonical(fs::absolute(*file), reported_later)).second) continue;
    if (!reported_later) {
      throw Error("{} is named twice. Give --baseline, --sarif and --junit a file each.",
                  printable(*file));
    }
  }
  // A campaign refuses to start in a folder that holds anything else.
  Options early = options;
  for (std::optional<std::string>* file : {&early.sarif, &early.junit}) {
    if (*file && holds_nothing(out) && triage::path_below(out, **file)) file->reset();
  }
  write_reports(early, {.problems = {"the run stopped before its end. Its log says why."}});
}

int guard(const Options& options, const fs::path& out,
          const std::vector<harness::Request>& harnesses,
          const std::function<int(Attempt&)>& fuzz) {
  return or_report(options, [&] {
    GuardedRun run(options, out, harnesses);
    run.replay();
    run.fuzz(fuzz);
    run.triage_folder();
    return run.finish();
  });
}

int review(const Options& options, triage::Options triage, bool accepts) {
  open_reports(options, {});
  return or_report(options, [&] {
    const bool is_new_baseline = accepts && !fs::exists(options.baseline.value());
    Baseline baseline = is_new_baseline ? Baseline() : baseline_of(options);
    if (options.is_wanted() && !accepts) {
      triage.wants_long_run = [&](const triage::Bug& bug) { return !baseline.accepts(bug); };
    }
    const triage::Findings findings = triage::triage_campaign(triage);
    if (accepts) accept_open_bugs(findings, options.baseline.value(), baseline);
    int status = 0;
    if (options.is_wanted()) {
      Outcome outcome = recorded_harnesses(triage);
      weigh(findings, baseline, outcome);
      status = conclude(options, outcome);
    }
    if (options.fail_on_new_bug) return status;
    return std::ranges::any_of(findings.bugs, &triage::Bug::has_regressed) ? kBugFound : 0;
  });
}

}  // namespace adarare::gate
