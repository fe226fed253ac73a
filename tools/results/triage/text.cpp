#include "tools/results/triage/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "libadarare/support/display.h"

namespace adarare::triage {
namespace {

std::string first_seen_text(const Bug& bug) {
  const std::time_t seconds = bug.first_seen_unix_ms / 1000;
  std::tm local{};
  std::array<char, 64> date{};
  std::strftime(date.data(), date.size(), "%F %T", localtime_r(&seconds, &local));
  if (!bug.first_seen_run_time_ms) return date.data();
  return fmt::format("{}, {} into the campaign", date.data(),
                     duration_text(static_cast<double>(*bug.first_seen_run_time_ms) / 1000));
}

std::string state_text(const Bug& bug) {
  std::string text(bug.state == State::kBack ? "back again" : bug.state_name());
  if (bug.tally.same != bug.tally.total()) text += ": " + tally_text(bug.tally);
  if (!bug.became.empty()) text += fmt::format("; see {}", fmt::join(bug.became, ", "));
  return text;
}

std::string bug_text(const Bug& bug, const std::string& heading, size_t frames) {
  const Failure& failure = bug.failure;
  std::string text = fmt::format("{}: {}\n", heading, failure.title());
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<12}{}\n", label, value);
  };
  const auto add_file = [&](std::string_view label, const std::string& file, uint64_t size) {
    if (!file.empty()) add(label, fmt::format("{} ({})", file, counted(size, "byte")));
  };
  for (size_t i = 1; i < std::min(frames, failure.stack.size()); ++i) {
    add("called by", place_text(failure.stack[i]));
  }
  add("id", bug.id);
  add("harnesses", fmt::format("{}", fmt::join(bug.harnesses, ", ")));
  if (bug.state != State::kOpen || bug.tally.total() > 0) add("state", state_text(bug));
  add("note", bug.doubt);
  if (!bug.still_fails()) return text + '\n';

  for (const std::string& note : bug.notes) add("note", note);
  if (!failure.severity.reason.empty()) {
    add("severity", fmt::format("{}, as {}", failure.severity.name(), failure.severity.reason));
  }
  add("message", failure.message);
  add("access", access_text(failure.access));
  if (!failure.freed.empty()) add("freed", place_text(failure.freed[0]));
  if (!failure.allocated.empty()) add("allocated", place_text(failure.allocated[0]));
  add("count", grouped_digits(bug.inputs.size()));
  add("first seen", first_seen_text(bug));
  add_file("smallest", bug.reproducer, bug.reproducer_size);
  add_file("minimised", bug.minimized, bug.minimized_size);
  add("report", bug.markdown);
  add("reproduce", bug.command);
  return text + '\n';
}

std::string not_reproduced_text(const std::vector<NotReproduced>& misses) {
  constexpr size_t kMostListed = 20;
  if (misses.empty()) return "";
  std::string text = "Not reproduced:\n";
  for (size_t i = 0; i < std::min(misses.size(), kMostListed); ++i) {
    text += fmt::format("  {}: {}\n", misses[i].input, misses[i].reason);
  }
  if (misses.size() > kMostListed) {
    text += fmt::format("  and {} more, which --json lists\n",
                        grouped_digits(misses.size() - kMostListed));
  }
  return text +
         "Such a crash may be fixed already, may need what earlier inputs left in a persistent "
         "process,\nor may depend on timing or on a variable that was not recorded.\n\n";
}

std::string summary_text(const Findings& findings, size_t bugs, size_t hangs) {
  std::string text = fmt::format("{} in {}; {} not reproduced.\n", counted(bugs, "bug"),
                                 counted(findings.crashes, "crash", "es"),
                                 grouped_digits(findings.not_reproduced.size()));
  if (hangs > 0 || findings.saved_hangs > 0) {
    text += counted(hangs, "place") + " where the target hangs";
    if (findings.slow > 0) {
      text += fmt::format("; {} of {} finished in time", grouped_digits(findings.slow),
                          counted(findings.saved_hangs, "saved hang"));
    }
    text += ".\n";
  }
  if (findings.tally.same != findings.tally.total()) {
    text += fmt::format("Of {}: {}.\n", counted(findings.tally.total(), "known crash", "es"),
                        tally_text(findings.tally));
  }
  return text;
}

}  // namespace

std::string access_text(const Access& access) {
  return access.size == 0 ? access.kind : access.kind + " of " + counted(access.size, "byte");
}

std::string tally_text(const Tally& tally) {
  std::vector<std::string> parts;
  for (const auto& [count, outcome] : {std::pair(tally.fixed, "fixed"),
                                       {tally.hang, "hang"},
                                       {tally.elsewhere, "fail elsewhere"},
                                       {tally.same, "still fail"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", grouped_digits(count), outcome));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string source_text(const Failure& failure) {
  std::string text;
  for (const auto& [number, line] : failure.source) {
    text += fmt::format("{} {:>5} | {}\n", number == failure.stack.at(0).line ? '>' : ' ', number,
                        line);
  }
  return text;
}

std::string findings_text(const Findings& findings) {
  if (findings.crashes + findings.saved_hangs == 0 && findings.bugs.empty()) {
    return "No crashes have been saved.\n";
  }
  std::string crashes;
  std::string hangs;
  std::string closed;
  size_t crash_count = 0;
  size_t hang_count = 0;
  for (const Bug& bug : findings.bugs) {
    if (!bug.still_fails()) {
      closed += bug_text(bug, bug.state == State::kFixed ? "Fixed" : "Changed", findings.frames);
    } else if (bug.failure.is_hang()) {
      hangs += bug_text(bug, fmt::format("Hang {}", ++hang_count), findings.frames);
    } else {
      crashes += bug_text(bug, fmt::format("Bug {}", ++crash_count), findings.frames);
    }
  }
  return crashes + hangs + closed + not_reproduced_text(findings.not_reproduced) +
         summary_text(findings, crash_count, hang_count);
}

}  // namespace adarare::triage
