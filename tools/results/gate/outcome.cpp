#include "tools/results/gate/outcome.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "libadarare/support/display.h"
#include "tools/results/campaign/campaign.h"

namespace adarare::gate {
namespace {

using triage::Evidence;

Finding finding_of(const triage::Bug& bug, const Baseline& baseline) {
  Finding finding = {bug, Standing::kUnproven, "", campaign::text_or_nothing(bug.markdown)};
  if (finding.dossier.empty()) finding.dossier = bug.failure.report;
  if (baseline.accepts(bug)) {
    finding.standing = Standing::kAccepted;
    finding.why = "accepted";
  } else if (bug.evidence == Evidence::kOnlySlow) {
    finding.why = "It is slow, but ends when it is given longer.";
  } else if (bug.evidence != Evidence::kShown) {
    finding.why = bug.doubt;
  } else if (bug.only_instrumented) {
    finding.why = "Only the instrumented build shows it, so it may be no bug.";
  } else {
    finding.standing = Standing::kFails;
    finding.why = bug.state == triage::State::kBack ? "back" : "new";
  }
  return finding;
}

void note_closed(const triage::Bug& bug, const Baseline& baseline, Outcome& outcome) {
  if (!bug.doubt.empty()) {
    outcome.notes.push_back(
        fmt::format("bug {} counts as {}. {}", bug.id, bug.state_name(), bug.doubt));
  } else if (baseline.names(bug)) {
    outcome.notes.push_back(
        fmt::format("bug {} is {}, so its line can leave the baseline", bug.id, bug.state_name()));
  }
}

std::vector<std::string> gathered(const Outcome& outcome, std::vector<std::string> own,
                                  std::vector<std::string> HarnessOutcome::*list) {
  std::vector<std::string> all;
  for (const HarnessOutcome& harness : outcome.harnesses) {
    for (const std::string& text : harness.*list) all.push_back(harness.title() + ": " + text);
  }
  std::ranges::move(own, std::back_inserter(all));
  return all;
}

std::string failure_text(const Finding& finding, const std::string& baseline_file) {
  const triage::Bug& bug = finding.bug;
  std::string text = fmt::format("\nBug {} is {}: {}\n{}", bug.id, finding.why, bug.failure.title(),
                                 bug.failure.report);
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<12}{}\n", label, value);
  };
  add("harnesses", fmt::format("{}", fmt::join(bug.harnesses, ", ")));
  add("report", bug.markdown);
  add("reproduce", bug.command);
  return text + fmt::format("  To accept it, add this line to {}:\n{}\n",
                            baseline_file.empty() ? "a file, and give that to --baseline"
                                                  : printable(baseline_file),
                            baseline_line(bug));
}

}  // namespace

std::string HarnessOutcome::title() const {
  return printable(name.empty() ? program.filename().native() : name);
}

bool HarnessOutcome::reaches(const triage::Bug& bug) const {
  return name.empty() || std::ranges::find(bug.harnesses, name) != bug.harnesses.end();
}

size_t Outcome::count(Standing standing) const {
  return std::ranges::count(findings, standing, &Finding::standing);
}

std::vector<std::string> Outcome::all_problems() const {
  return gathered(*this, problems, &HarnessOutcome::problems);
}

std::vector<std::string> Outcome::all_notes() const {
  return gathered(*this, notes, &HarnessOutcome::notes);
}

void weigh(const triage::Findings& findings, const Baseline& baseline, Outcome& outcome) {
  for (const triage::Bug& bug : findings.bugs) {
    if (!bug.still_fails()) {
      note_closed(bug, baseline, outcome);
      continue;
    }
    outcome.findings.push_back(finding_of(bug, baseline));
    // Losing a sanitizer must not turn a failing job green.
    if (bug.evidence == Evidence::kBlind && !baseline.accepts(bug)) {
      outcome.problems.push_back(fmt::format("bug {} is still open. {}", bug.id, bug.doubt));
    }
  }
  if (const auto& misses = findings.not_reproduced; !misses.empty()) {
    outcome.notes.push_back(fmt::format("{} did not reproduce, such as {}: {}",
                                        counted(misses.size(), "crash", "es"), misses.back().input,
                                        misses.back().reason));
  }
  if (findings.slow > 0) {
    outcome.notes.push_back(counted(findings.slow, "saved hang") + " finished in time");
  }
}

std::string outcome_text(const Outcome& outcome, const std::string& baseline_file) {
  std::string text;
  for (const Finding& finding : outcome.findings) {
    if (finding.standing == Standing::kFails) text += failure_text(finding, baseline_file);
  }
  text += '\n';
  const auto say = [&](const std::string& line) { text += "adarare: gate: " + line + '\n'; };
  for (const Finding& finding : outcome.findings) {
    if (finding.standing != Standing::kUnproven) continue;
    say(fmt::format("not counted: {} {}. {}", finding.bug.id, finding.bug.failure.title(),
                    finding.why));
  }
  for (const std::string& note : outcome.all_notes()) say(printable(note));
  const std::vector<std::string> problems = outcome.all_problems();
  for (const std::string& problem : problems) say("error: " + printable(problem));
  const size_t failures = outcome.count(Standing::kFails);
  say(fmt::format("{}: {} new or back, {} accepted, {} not counted",
                  failures > 0        ? "failed"
                  : !problems.empty() ? "broken"
                                      : "passed",
                  counted(failures, "bug"), outcome.count(Standing::kAccepted),
                  outcome.count(Standing::kUnproven)));
  return text;
}

}  // namespace adarare::gate
