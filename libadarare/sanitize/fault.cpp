#include "libadarare/sanitize/fault.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"

namespace adarare::sanitize {
namespace {

using Lines = std::span<const std::string_view>;

bool holds(std::string_view line, std::string_view text) {
  return line.find(text) != std::string_view::npos;
}

bool starts_report(std::string_view line) {
  return holds(line, ": runtime error: ") ||
         ((holds(line, "==ERROR: ") || holds(line, "==WARNING: ")) && holds(line, "Sanitizer: "));
}

// exec/backtrace/ reports what the sanitizer does not, such as a call through a bad pointer. It may
// also add a report of the abort with which the sanitizer's ends.
Lines fatal_report(Lines lines) {
  auto last = std::find_if(lines.rbegin(), lines.rend(), starts_report);
  if (last == lines.rend()) {
    last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
      return holds(line, "==ERROR: AdaRare: deadly signal");
    });
  }
  return last == lines.rend() ? Lines() : Lines(std::prev(last.base()), lines.end());
}

// From "SUMMARY: AddressSanitizer: heap-buffer-overflow (/bin/target+0x4f2)".
std::string name_in(Lines report) {
  constexpr std::string_view kMark = "Sanitizer: ";
  constexpr size_t kLongestName = 40;
  for (const std::string_view line : report) {
    if (!line.starts_with("SUMMARY: ") || !holds(line, kMark)) continue;
    const std::string_view rest = line.substr(line.find(kMark) + kMark.size(), kLongestName);
    const auto* end = std::ranges::find_if_not(
        rest, [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '-'; });
    if (end != rest.begin()) return {rest.begin(), end};
  }
  return "crash";
}

// Of the first stack, each as "target+0x4f2". The system's libraries only pass a fault on, and a
// twin's folder differs from run to run.
std::vector<std::string_view> frames_in(Lines report) {
  const auto is_frame = [](std::string_view line) { return trim(line).starts_with('#'); };
  std::vector<std::string_view> frames;
  for (auto line = std::ranges::find_if(report, is_frame); line != report.end() && is_frame(*line);
       ++line) {
    const size_t offset = line->rfind("+0x");
    if (offset == std::string_view::npos || holds(*line, " (/lib") || holds(*line, " (/usr/lib"))
      continue;
    const size_t start = line->rfind('/', offset) + 1;
    frames.push_back(line->substr(start, line->find(')', offset) - start));
  }
  return frames;
}

// The stack may run out anywhere below a recursion, so only the recursion's own frames count.
void keep_cycle(std::vector<std::string_view>& frames) {
  frames.erase(frames.begin(), frames.begin() + std::ssize(frames) / 2);
  std::ranges::sort(frames);
  frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
}

uint64_t hash_frames(std::string_view label, Lines frames, size_t most) {
  return hash_bytes(
      fmt::format("{} {}", label, fmt::join(frames.first(std::min(most, frames.size())), " ")));
}

}  // namespace

Fault read_fault(std::string_view build, std::string_view output) {
  // The innermost frame may be the sanitizer's own memcpy().
  constexpr size_t kSiteFrames = 2;
  constexpr size_t kStackFrames = 5;
  const std::vector<std::string_view> lines = split_lines(output);
  const Lines report = fatal_report(lines);

  Fault fault = {std::string(build), name_in(report)};
  std::vector<std::string_view> frames = frames_in(report);
  if (fault.name == "stack-overflow") keep_cycle(frames);
  fault.site = hash_frames(build, frames, kSiteFrames);
  fault.stack = hash_frames(fault.name, frames, kStackFrames);
  return fault;
}

bool KnownFaults::is_new(const Fault& fault) const {
  size_t at_site = 0;
  for (const Fault& known : faults_) {
    if (known.site != fault.site) continue;
    if (known.stack == fault.stack) return false;
    ++at_site;
  }
  return at_site < kMostAtOneSite;
}

}  // namespace adarare::sanitize
