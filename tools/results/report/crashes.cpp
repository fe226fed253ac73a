// The bugs that `adarare triage` last stored, and the saved crashes that are in none of them.

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <set>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/campaign/target.h"
#include "tools/results/report/parts.h"
#include "tools/results/report/slices.h"
#include "tools/results/triage/stored.h"
#include "tools/results/triage/text.h"

namespace adarare::report {
namespace {

using campaign::SavedInput;

// A resume renames the crashes' folder, and OUT may be spelt differently each time.
std::string file_name(const std::filesystem::path& path) {
  return printable(path.filename().native());
}

Json seconds_or_null(const std::optional<uint64_t>& ms) { return ms ? Json(*ms / 1e3) : Json(); }

// The command names the target only if it is no longer where the campaign had it.
std::string triage_command(const campaign::Campaign& campaign) {
  std::string command = "adarare triage " + shell_word(campaign.folder.native());
  if (campaign.kind == campaign::Kind::kProject) return command;
  const std::optional<campaign::RecordedTarget> target = campaign::recorded_target(campaign);
  if (target && target->location) return command;
  return command + " -- TARGET" + (target ? shell_arguments(target->arguments) : "");
}

Json bug_json(const triage::Bug& bug, bool with_source) {
  const triage::Failure& failure = bug.failure;
  Json stack = Json::array();
  for (const triage::Frame& frame : failure.stack) {
    stack.push_back({{"function", frame.function}, {"file", frame.file}, {"line", frame.line}});
  }
  std::vector<std::string> notes = bug.notes;
  if (!bug.doubt.empty()) notes.push_back(bug.doubt);
  return {{"fault", failure.fault},
          {"message", failure.message},
          {"stack", std::move(stack)},
          {"count", bug.inputs.size()},
          {"first_seen_unix_ms", bug.first_seen_unix_ms},
          {"first_seen_sec", seconds_or_null(bug.first_seen_run_time_ms)},
          {"reproducer_size", bug.reproducer_size},
          {"command", bug.command},
          {"id", bug.id},
          {"state", bug.state_name()},
          {"known_inputs", triage::tally_text(bug.tally)},
          {"severity", failure.severity.name()},
          {"severity_reason", failure.severity.reason},
          {"access", triage::access_text(failure.access)},
          {"notes", notes},
          {"harnesses", bug.harnesses},
          {"minimized_size", bug.minimized.empty() ? Json() : Json(bug.minimized_size)},
          {"markdown", bug.markdown},
          {"report", failure.report},
          {"source", with_source ? triage::source_text(failure) : ""}};
}

Json crash_json(const SavedInput& crash, const Json& reason) {
  const char* signal = crash.signal ? sigabbrev_np(*crash.signal) : nullptr;
  return {{"path", printable(crash.path.native())},
          {"signal", signal != nullptr ? Json(std::string("SIG") + signal) : Json()},
          {"run_time_sec", seconds_or_null(crash.run_time_ms)},
          {"size", crash.size},
          {"reason", reason}};
}

Json timeline_json(const std::vector<SavedInput>& crashes, size_t points) {
  Series times;
  for (const SavedInput& crash : crashes) {
    if (crash.run_time_ms) times.push_back(*crash.run_time_ms / 1e3);
  }
  std::sort(times.begin(), times.end());
  Series totals(times.size());
  std::iota(totals.begin(), totals.end(), 1);
  const Slices slices(times, points);
  return {{"time_sec", short_numbers(slices.last(times))},
          {"crashes", short_numbers(slices.last(totals))}};
}

// Each of a project's harnesses has a clock of its own, so their times are left out.
std::vector<SavedInput> crashes_of(const campaign::Campaign& campaign) {
  std::vector<SavedInput> crashes;
  for (const campaign::Campaign& part : parts_of(campaign)) {
    for (SavedInput& crash : campaign::saved_crashes(part)) {
      if (campaign.kind == campaign::Kind::kProject) crash.run_time_ms.reset();
      crashes.push_back(std::move(crash));
    }
  }
  return crashes;
}

bool lost_a_reproducer(const triage::Findings& findings, const std::vector<SavedInput>& crashes) {
  const auto tail = [](const std::filesystem::path& path) {
    return file_name(path.parent_path()) + '/' + file_name(path);
  };
  std::set<std::string> present;
  for (const SavedInput& crash : crashes) present.insert(tail(crash.path));
  return std::any_of(findings.bugs.begin(), findings.bugs.end(), [&](const triage::Bug& bug) {
    return bug.minimized.empty() && !present.contains(tail(bug.reproducer));
  });
}

}  // namespace

Json crashes_json(const campaign::Campaign& campaign, size_t points, bool with_source) {
  const std::vector<SavedInput> crashes = crashes_of(campaign);
  Json notices = Json::array();
  std::optional<triage::Findings> stored;
  try {
    stored = triage::read_findings(campaign.folder);
  } catch (const Error& problem) {
    notices.push_back(notice(printable(problem.what())));
  }
  triage::Findings findings = stored.value_or(triage::Findings());
  std::ranges::stable_sort(findings.bugs, std::greater(),
                           [](const triage::Bug& bug) { return bug.failure.severity.level; });

  Json bugs = Json::array();
  Json hangs = Json::array();
  Json closed = Json::array();
  std::multimap<std::string, std::optional<std::string>> triaged;  // With a reason if in no bug.
  for (const triage::Bug& bug : findings.bugs) {
    Json& list = !bug.still_fails() ? closed : bug.failure.is_hang() ? hangs : bugs;
    list.push_back(bug_json(bug, with_source));
    for (const std::string& input : bug.inputs) triaged.emplace(file_name(input), std::nullopt);
  }
  for (const auto& miss : findings.not_reproduced)
    triaged.emplace(file_name(miss.input), miss.reason);

  Json saved = Json::array();
  size_t unseen = 0;
  for (const SavedInput& crash : crashes) {
    const auto known = triaged.find(file_name(crash.path));
    if (known == triaged.end()) {
      ++unseen;
      saved.push_back(crash_json(crash, nullptr));
      continue;
    }
    if (known->second) saved.push_back(crash_json(crash, *known->second));
    triaged.erase(known);
  }

  if (unseen > 0) {
    notices.push_back(notice(
        fmt::format("{} of the saved crashes {} not been grouped into bugs. Run this, and then "
                    "write the report again:",
                    grouped_digits(unseen), unseen == 1 ? "has" : "have"),
        triage_command(campaign)));
  } else if (lost_a_reproducer(findings, crashes)) {
    notices.push_back(
        notice("Some of these bugs' files have been moved or deleted since they were "
               "grouped. This brings them up to date:",
               triage_command(campaign)));
  }
  return {{"triaged", stored.has_value()},
          {"notices", std::move(notices)},
          {"bug_count", bugs.size()},
          {"bugs", std::move(bugs)},
          {"hang_count", hangs.size()},
          {"hangs", std::move(hangs)},
          {"closed_count", closed.size()},
          {"closed", std::move(closed)},
          {"saved_count", saved.size()},
          {"saved", std::move(saved)},
          {"timeline", timeline_json(crashes, points)}};
}

}  // namespace adarare::report
