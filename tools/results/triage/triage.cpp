#include "tools/results/triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/triage/replay.h"
#include "tools/results/triage/stored.h"
#include "tools/results/triage/symbols.h"

namespace adarare::triage {
namespace {

struct Replayed {
  campaign::SavedInput input;
  const Outcome* outcome;  // shared by inputs with the same bytes
};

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

// Two crashes are one bug if their faults agree, and so do their innermost `frames` own frames.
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

// A file that cannot be read equals no other, and its replay says what is wrong with it.
uint64_t content_key(const std::filesystem::path& file) {
  try {
    return hash_file(file);
  } catch (const Error&) {
    return hash_bytes(file.string());
  }
}

Findings find_bugs(const campaign::Campaign& campaign, const Options& options) {
  const exec::Target target(options.target, options.limits);
  const auto symbolizer = find_symbolizer();
  const std::vector<campaign::SavedInput> saved = campaign::saved_crashes(campaign);
  std::vector<std::filesystem::path> distinct;
  std::vector<size_t> run_of_input;
  std::unordered_map<uint64_t, size_t> run_of_content;
  for (const campaign::SavedInput& input : saved) {
    const auto [run, is_new] = run_of_content.emplace(content_key(input.path), distinct.size());
    if (is_new) distinct.push_back(input.path);
    run_of_input.push_back(run->second);
  }

  const std::vector<Outcome> outcomes = replay(target, distinct, options.jobs);
  const auto failed_to_start = [](const Outcome& outcome) { return outcome.could_not_start; };
  if (!outcomes.empty() && std::all_of(outcomes.begin(), outcomes.end(), failed_to_start)) {
    throw Error("{} does not start here: {}", printable(options.target.front()),
                outcomes.front().otherwise);
  }
  std::set<CodeAddress> addresses;
  for (const Outcome& outcome : outcomes) {
    if (outcome.crash) addresses.insert(outcome.crash->stack.begin(), outcome.crash->stack.end());
  }
  std::vector<Replayed> crashes;
  for (size_t i = 0; i < saved.size(); ++i) {
    crashes.push_back({saved[i], &outcomes[run_of_input[i]]});
  }
  return group_crashes(std::move(crashes), symbolize(symbolizer, addresses), options.frames,
                       target);
}

}  // namespace

void triage_campaign(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  const Findings findings = find_bugs(campaign, options);
  const std::string json = findings_json(findings);
  fmt::print("{}", options.json ? json : findings_text(findings));
  try {
    replace_file(campaign.folder / kBugsFile, json, Survives::kPowerCut);
  } catch (const Error& problem) {
    fmt::print(stderr, "adarare: {}, so `adarare report` will not show these bugs.\n",
               problem.what());
  }
}

}  // namespace adarare::triage
