#include "tools/results/triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/results/triage/grouping.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {
namespace {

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
    replace_file(campaign.folder / kBugsFile, json);
  } catch (const Error& problem) {
    fmt::print(stderr, "adarare: {}, so `adarare report` will not show these bugs.\n",
               problem.what());
  }
}

}  // namespace adarare::triage
