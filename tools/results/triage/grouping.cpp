#include "tools/results/triage/grouping.h"

#include <algorithm>
#include <map>
#include <utility>

#include "libadarare/support/display.h"

namespace adarare::triage {
namespace {

constexpr size_t kFramesShown = 8;

std::vector<Frame> telling_frames(const Crash& crash, const Symbols& symbols) {
  std::vector<Frame> stack;
  for (const CodeAddress& address : crash.stack) {
    const std::vector<Frame>& inlined = symbols.at(address);
    stack.insert(stack.end(), inlined.begin(), inlined.end());
  }
  stack = own_frames(stack);
  return crash.fault == kStackOverflow ? recursion_cycle(stack) : stack;
}

std::vector<Frame> innermost(const std::vector<Frame>& stack, size_t count) {
  return {stack.begin(), stack.begin() + static_cast<ptrdiff_t>(std::min(count, stack.size()))};
}

void adopt_reproducer(Bug& bug, const Replayed& replayed, std::vector<Frame> stack,
                      const exec::Target& target) {
  const Outcome& outcome = *replayed.outcome;
  bug.message = printable(outcome.crash->message);
  bug.reproducer = printable(replayed.input.path.string());
  bug.reproducer_size = replayed.input.size;
  bug.command = target.shell_command(replayed.input.path, outcome.huge, outcome.crash->reporter);
  bug.stack = std::move(stack);
  for (Frame& frame : bug.stack) {
    frame.function = printable(frame.function);
    frame.file = printable(frame.file);
  }
}

}  // namespace

Findings group_crashes(std::vector<Replayed> crashes, const Symbols& symbols, size_t frames,
                       const exec::Target& target) {
  // Copying a folder can give every file the same date, which leaves the time in its name.
  const auto age = [](const Replayed& crash) {
    return std::pair(crash.input.modified_ms / 1000, crash.input.run_time_ms.value_or(0));
  };
  std::stable_sort(crashes.begin(), crashes.end(),
                   [&](const Replayed& a, const Replayed& b) { return age(a) < age(b); });

  Findings findings = {.crashes = crashes.size(), .frames = frames};
  std::map<std::pair<std::string, std::vector<Frame>>, size_t> bug_of_key;
  for (const Replayed& replayed : crashes) {
    const campaign::SavedInput& input = replayed.input;
    const std::optional<Crash>& crash = replayed.outcome->crash;
    if (!crash) {
      findings.not_reproduced.push_back(
          {printable(input.path.string()), replayed.outcome->otherwise});
      continue;
    }
    const std::vector<Frame> stack = telling_frames(*crash, symbols);
    const auto [entry, is_new] =
        bug_of_key.try_emplace({crash->fault, innermost(stack, frames)}, findings.bugs.size());
    if (is_new) {
      findings.bugs.push_back({.fault = printable(crash->fault),
                               .first_seen_unix_ms = input.modified_ms,
                               .first_seen_run_time_ms = input.run_time_ms});
    }
    Bug& bug = findings.bugs[entry->second];
    bug.inputs.push_back(printable(input.path.string()));
    if (is_new || input.size < bug.reproducer_size) {
      adopt_reproducer(bug, replayed, innermost(stack, std::max(frames, kFramesShown)), target);
    }
  }
  return findings;
}

}  // namespace adarare::triage
