#include <fmt/core.h>

#include <array>
#include <ctime>

#include "libadarare/support/display.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {
namespace {

std::string place_text(const Frame& frame) {
  if (frame.file.empty()) return frame.function;
  if (frame.line == 0) return fmt::format("{} in {}", frame.function, frame.file);
  return fmt::format("{} at {}:{}", frame.function, frame.file, frame.line);
}

std::string first_seen_text(const Bug& bug) {
  const std::time_t seconds = bug.first_seen_unix_ms / 1000;
  std::tm local{};
  std::array<char, 64> date{};
  std::strftime(date.data(), date.size(), "%F %T", localtime_r(&seconds, &local));
  if (!bug.first_seen_run_time_ms) return date.data();
  return fmt::format("{}, {} into the campaign", date.data(),
                     duration_text(static_cast<double>(*bug.first_seen_run_time_ms) / 1000));
}

std::string bug_text(const Bug& bug, size_t number, size_t frames) {
  std::string text = fmt::format("Bug {}: {} in {}\n", number, bug.fault,
                                 bug.stack.empty() ? "an unknown place" : place_text(bug.stack[0]));
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<12}{}\n", label, value);
  };
  for (size_t i = 1; i < std::min(frames, bug.stack.size()); ++i) {
    add("called by", place_text(bug.stack[i]));
  }
  if (!bug.message.empty()) add("message", bug.message);
  add("count", grouped_digits(bug.inputs.size()));
  add("first seen", first_seen_text(bug));
  add("smallest", fmt::format("{} ({})", bug.reproducer, counted(bug.reproducer_size, "byte")));
  add("reproduce", bug.command);
  return text + '\n';
}

}  // namespace

std::string findings_text(const Findings& findings) {
  if (findings.crashes == 0) return "No crashes have been saved.\n";
  std::string text;
  for (size_t i = 0; i < findings.bugs.size(); ++i) {
    text += bug_text(findings.bugs[i], i + 1, findings.frames);
  }
  if (!findings.not_reproduced.empty()) {
    text += "Not reproduced:\n";
    for (const auto& [input, reason] : findings.not_reproduced) {
      text += fmt::format("  {}: {}\n", input, reason);
    }
    text +=
        "Such a crash may need what earlier inputs left in a persistent process, other arguments, "
        "or a\nbuild with a sanitizer (AFL_USE_ASAN=1).\n\n";
  }
  return text + fmt::format("{} in {}; {} not reproduced.\n", counted(findings.bugs.size(), "bug"),
                            counted(findings.crashes, "crash", "es"),
                            grouped_digits(findings.not_reproduced.size()));
}

}  // namespace adarare::triage
