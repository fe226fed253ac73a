#include "tools/results/triage/crash_report.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <span>

#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

using Lines = std::span<const std::string_view>;

constexpr size_t kLongestMessage = 300;
constexpr std::string_view kUndefinedBehaviour = ": runtime error: ";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view after(std::string_view text, std::string_view mark) {
  const size_t start = text.find(mark);
  return start == std::string_view::npos ? std::string_view() : text.substr(start + mark.size());
}

// Who starts a report in the first of these lines, if anyone does. A target may say "runtime error"
// of its input, so that counts only with the sanitizer's summary after it.
std::string_view reporter_in(Lines lines) {
  constexpr std::string_view kUbsan = "UndefinedBehaviorSanitizer";
  constexpr std::array<std::string_view, 7> kReporters = {
      "AddressSanitizer", "LeakSanitizer", "MemorySanitizer", "ThreadSanitizer", kUbsan,
      "libFuzzer",        "AdaRare"};
  const std::string_view line = lines.front();
  if (contains(line, kUndefinedBehaviour)) {
    const auto end = std::find_if(lines.begin() + 1, lines.end(), [](std::string_view later) {
      return later.starts_with("SUMMARY: ") || contains(later, kUndefinedBehaviour);
    });
    return end != lines.end() && contains(*end, kUbsan) ? kUbsan : std::string_view();
  }
  const std::string_view rest = after(line, contains(line, "ERROR: ") ? "ERROR: " : "WARNING: ");
  const auto* known =
      std::find(kReporters.begin(), kReporters.end(), rest.substr(0, rest.find(": ")));
  return known == kReporters.end() ? std::string_view() : *known;
}

// From the line that starts it to the end. A sanitizer's last report is the fatal one, since any
// before it was survived. Of our handler's it is the first: a parent that passes the signal on, as
// the warden and timeout(1) do, adds one of its own.
Lines fatal_report(Lines lines) {
  Lines report;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view reporter = reporter_in(lines.subspan(i));
    if (reporter == "AdaRare") return report.empty() ? lines.subspan(i) : report;
    if (!reporter.empty()) report = lines.subspan(i);
  }
  return report;
}

// "    #3 0x55d0c2  (/path/to/module+0x1f3a) (BuildId: ...)"
std::optional<CodeAddress> address_in(std::string_view line) {
  const size_t open = line.find('(');
  const size_t plus = line.rfind("+0x");
  if (open == std::string_view::npos || plus == std::string_view::npos || plus < open) return {};
  CodeAddress address = {std::string(line.substr(open + 1, plus - open - 1))};
  std::from_chars(line.data() + plus + 3, line.data() + line.size(), address.offset, 16);
  return address;
}

// A report goes on with the stacks of the allocation and the release.
std::vector<CodeAddress> first_stack(Lines report) {
  std::vector<CodeAddress> stack;
  bool started = false;
  for (const std::string_view line : report) {
    const bool is_frame = trim(line).starts_with('#');
    if (started && !is_frame) break;
    started = is_frame;
    if (auto address = is_frame ? address_in(line) : std::nullopt) stack.push_back(*address);
  }
  return stack;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name == nullptr ? fmt::format("signal-{}", signal) : fmt::format("SIG{}", name);
}

// The summary has the fault as one word, where the first line may say "attempting double-free".
std::string reported_fault(Lines report, std::string_view reporter) {
  if (reporter == "LeakSanitizer") return "memory-leak";
  const auto summary = std::find_if(report.begin(), report.end(), [](std::string_view line) {
    return line.starts_with("SUMMARY: ");
  });
  const std::string_view text = summary == report.end()
                                    ? after(report.front(), fmt::format("{}: ", reporter))
                                    : after(after(*summary, "SUMMARY: "), ": ");
  if (text.empty()) return "undefined-behavior";
  if (text.starts_with("deadly signal")) return "deadly-signal";
  const std::string_view word = text.substr(0, text.find(' '));
  const bool is_memory = word == "allocation-size-too-big" || word == "rss-limit-exceeded";
  return std::string(is_memory ? kOutOfMemory : word);
}

// What the C and C++ libraries print before they abort.
std::string_view last_words(Lines lines) {
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    return contains(line, "Assertion") || line.starts_with("terminate called");
  });
  return last == lines.rend() ? std::string_view() : *last;
}

}  // namespace

std::optional<Crash> read_crash(std::string_view output, int wait_status) {
  if (WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == 0) return std::nullopt;
  const std::vector<std::string_view> all_lines = split_lines(output);
  const Lines lines = all_lines;
  const Lines report = fatal_report(lines);
  if (report.empty() && !WIFSIGNALED(wait_status)) return std::nullopt;

  Crash crash;
  if (!report.empty()) {
    const std::string_view first = report.front();
    crash.reporter = reporter_in(report);
    crash.fault = reported_fault(report, crash.reporter);
    crash.stack = first_stack(report);
    crash.message = after(first, contains(first, kUndefinedBehaviour) ? kUndefinedBehaviour : ": ");
  }
  if (crash.reporter == "AdaRare" || crash.fault == "deadly-signal") {
    crash.message = last_words(lines);
  }
  if (crash.reporter == "AdaRare") crash.reporter.clear();
  if (WIFSIGNALED(wait_status) && crash.reporter.empty() && crash.fault != kStackOverflow) {
    // Only the memory limit, ours or the kernel's, sends SIGKILL.
    const int signal = WTERMSIG(wait_status);
    crash.fault = signal == SIGKILL ? kOutOfMemory : signal_name(signal);
  }
  if (contains(crash.message, "bad_alloc")) crash.fault = kOutOfMemory;
  crash.message.resize(std::min(crash.message.size(), kLongestMessage));
  return crash;
}

}  // namespace adarare::triage
