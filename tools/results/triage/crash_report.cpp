#include "tools/results/triage/crash_report.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <span>

#include "libadarare/exec/target.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

using Lines = std::span<const std::string_view>;

constexpr size_t kLongestMessage = 300;
constexpr std::string_view kUndefinedBehaviour = ": runtime error: ";
constexpr std::string_view kHandler = "AdaRare";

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
      "libFuzzer",        kHandler};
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
// the warden and timeout(1) do, adds one of its own. UBSan's count only if it ended the run.
Lines fatal_report(Lines lines, bool sanitizer_exited) {
  Lines report;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view reporter = reporter_in(lines.subspan(i));
    if (reporter == kHandler) return report.empty() ? lines.subspan(i) : report;
    const bool was_survived = !sanitizer_exited && contains(lines[i], kUndefinedBehaviour);
    if (!reporter.empty() && !was_survived) report = lines.subspan(i);
  }
  return report;
}

// A sanitizer's ends with its summary, and our handler's with an empty line.
Lines without_sequel(Lines report, std::string_view reporter) {
  const auto last = std::ranges::find_if(report, [&](std::string_view line) {
    return reporter == kHandler ? line.empty() : line.starts_with("SUMMARY: ");
  });
  return {report.begin(), last == report.end() ? last : last + 1};
}

RawStack first_stack(Lines lines) {
  RawStack stack;
  for (auto line = std::ranges::find_if(lines, is_frame_line);
       line != lines.end() && is_frame_line(*line); ++line) {
    if (auto address = address_in(*line)) stack.push_back(*address);
  }
  return stack;
}

RawStack stack_after(Lines report, std::string_view heading) {
  const auto start =
      std::ranges::find_if(report, [&](auto line) { return contains(line, heading); });
  return first_stack({start, report.end()});
}

// The number that `text` starts with.
std::optional<uint64_t> leading_number(std::string_view text, int base) {
  uint64_t number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

// "READ of size 4 at 0x602", or "The signal is caused by a WRITE memory access."
Access access_in(Lines report) {
  for (const std::string_view line : report) {
    if (is_frame_line(line)) break;
    const std::string lower = to_lower(line);
    for (const char* kind : {"READ", "WRITE", "CALL"}) {
      if (contains(line, fmt::format("caused by a {} ", kind))) return {kind};
      const auto size = leading_number(after(lower, to_lower(kind) + " of size "), 10);
      if (size) return {kind, *size};
    }
  }
  return {};
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name == nullptr ? fmt::format("signal-{}", signal) : fmt::format("SIG{}", name);
}

// The words before the place or the details, as in "data race (/bin/a+0x1)", joined by hyphens.
std::string fault_name(std::string_view text) {
  std::string name;
  for (const std::string_view word : split(text, ' ')) {
    const bool is_detail = word.empty() || word == "in" || word == "on" || word == "after" ||
                           word.find_first_of("(/:.<") != std::string_view::npos;
    if (is_detail) break;
    name.append(name.empty() ? "" : "-").append(word);
  }
  return name;
}

// The summary names the fault best. The first line may say "attempting double-free".
std::string reported_fault(Lines report, std::string_view reporter) {
  if (reporter == "LeakSanitizer") return kMemoryLeak;
  const std::string name = fault_name(report.back().starts_with("SUMMARY: ")
                                          ? after(after(report.back(), "SUMMARY: "), ": ")
                                          : after(report.front(), fmt::format("{}: ", reporter)));
  if (name.empty()) return "undefined-behavior";
  return name == "allocation-size-too-big" || name == "rss-limit-exceeded" ? kOutOfMemory : name;
}

// What the C and C++ libraries print before they abort, or else the last line that has any text.
std::string last_words(Lines lines, bool takes_any) {
  const auto find = [&](auto is_wanted) {
    return std::find_if(lines.rbegin(), lines.rend(), is_wanted);
  };
  auto last = find([](std::string_view line) {
    return contains(line, "Assertion") || line.starts_with("terminate called");
  });
  if (last == lines.rend() && takes_any) {
    last = find([](std::string_view line) {
      return !trim(line).empty() && !line.starts_with("Reading ") &&
             !line.starts_with("Running: ") && !line.starts_with("SUMMARY: ");
    });
  }
  if (last == lines.rend()) return "";
  const std::string_view what = last == lines.rbegin() ? "" : trim(after(last[-1], "what():"));
  return what.empty() ? std::string(*last) : fmt::format("{}: {}", *last, what);
}

// A trap holds the number of its check in clang's list.
std::string trap_message(Lines report) {
  constexpr std::array kChecks = {"add-overflow",
                                  "builtin-unreachable",
                                  "cfi-check-fail",
                                  "divrem-overflow",
                                  "dynamic-type-cache-miss",
                                  "float-cast-overflow",
                                  "function-type-mismatch",
                                  "implicit-conversion",
                                  "invalid-builtin",
                                  "invalid-objc-cast",
                                  "load-invalid-value",
                                  "missing-return",
                                  "mul-overflow",
                                  "negate-overflow",
                                  "nullability-arg",
                                  "nullability-return",
                                  "nonnull-arg",
                                  "nonnull-return",
                                  "out-of-bounds",
                                  "pointer-overflow",
                                  "shift-out-of-bounds",
                                  "sub-overflow",
                                  "type-mismatch",
                                  "alignment-assumption",
                                  "vla-bound-not-positive"};
  const auto check = leading_number(report.size() > 1 ? after(report[1], "UBSan trap ") : "", 10);
  if (!check || *check >= kChecks.size()) return "";
  return fmt::format("UBSan's {} check trapped", kChecks[*check]);
}

// "file.c:12:5: runtime error: ..."
uint64_t line_of_undefined_behaviour(std::string_view first) {
  const std::vector<std::string_view> parts =
      split(first.substr(0, first.find(kUndefinedBehaviour)), ':');
  return parts.size() < 3 ? 0 : parse_number<uint64_t>(parts[parts.size() - 2]).value_or(0);
}

Crash read_report(Lines report) {
  const std::string_view first = report.front();
  Crash crash = {.reporter = std::string(reporter_in(report))};
  report = without_sequel(report, crash.reporter);
  crash.fault = reported_fault(report, crash.reporter);
  const bool is_undefined = contains(first, kUndefinedBehaviour);
  crash.message = after(first, is_undefined ? kUndefinedBehaviour : ": ");
  if (is_undefined) crash.line = line_of_undefined_behaviour(first);
  crash.access = access_in(report);
  // A fault of protection, as for an address that is not canonical, has no address.
  const bool lacks_address =
      std::ranges::any_of(report, [](auto line) { return contains(line, "high value address"); });
  if (!lacks_address) crash.address = leading_number(after(first, "unknown address 0x"), 16);
  crash.stack = first_stack(report);
  crash.allocated = stack_after(report, "allocated by ");
  crash.freed = stack_after(report, "freed by ");
  if (crash.reporter == kHandler) {
    crash.reporter.clear();
    crash.message = trap_message(report);
    report = {std::ranges::find_if(report, is_frame_line), report.end()};
  }
  crash.report.assign(report.begin(), report.end());
  return crash;
}

}  // namespace

bool is_frame_line(std::string_view line) { return trim(line).starts_with('#'); }

std::optional<CodeAddress> address_in(std::string_view line) {
  const size_t open = line.find('(');
  const size_t plus = line.rfind("+0x");
  if (open == std::string_view::npos || plus == std::string_view::npos || plus < open) return {};
  return CodeAddress{std::string(line.substr(open + 1, plus - open - 1)),
                     leading_number(line.substr(plus + 3), 16).value_or(0)};
}

std::optional<Crash> read_crash(std::string_view output, int wait_status,
                                std::optional<int> crash_status) {
  const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
  const bool is_crash_status = crash_status && status == static_cast<uint8_t>(*crash_status);
  if (status == 0 && !is_crash_status) return std::nullopt;
  const std::vector<std::string_view> all_lines = split_lines(output);
  const Lines lines = all_lines;
  const Lines report = fatal_report(lines, status == exec::kReportStatus);
  if (report.empty() && !WIFSIGNALED(wait_status) && !is_crash_status) return std::nullopt;

  Crash crash = report.empty() ? Crash() : read_report(report);
  if (crash.reporter.empty() && is_crash_status) {
    crash.fault = fmt::format("exit-status-{}", status);
  } else if (crash.reporter.empty() && WIFSIGNALED(wait_status) && crash.fault != kStackOverflow) {
    // Only the memory limit, ours or the kernel's, sends SIGKILL.
    const int signal = WTERMSIG(wait_status);
    crash.fault = signal == SIGKILL ? kOutOfMemory : signal_name(signal);
  }
  if (crash.message.empty() || crash.fault == "deadly-signal") {
    const bool chose_to_end = crash.fault == "SIGABRT" || is_crash_status;
    crash.message = last_words(lines.first(lines.size() - report.size()), chose_to_end);
  }
  if (contains(crash.message, "bad_alloc")) crash.fault = kOutOfMemory;
  crash.message.resize(std::min(crash.message.size(), kLongestMessage));
  return crash;
}

std::vector<RawStack> read_samples(std::string_view output) {
  const std::vector<std::string_view> lines = split_lines(output);
  std::vector<RawStack> samples;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->ends_with("==AdaRare: sample")) samples.push_back(first_stack({line, lines.end()}));
  }
  return samples;
}

}  // namespace adarare::triage
