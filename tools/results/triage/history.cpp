#include "tools/results/triage/history.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <list>
#include <unordered_map>
#include <unordered_set>

#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"

namespace adarare::triage {
namespace {

// The inputs that fail in one way now.
struct Group {
  std::vector<const Trial*> trials;
  Bug bug;
  const Bug* known = nullptr;  // The known bug that it is.

  const Failure& failure() const { return *trials.front()->verdict->failure; }
};

void add_once(std::vector<std::string>& list, const std::string& entry) {
  if (std::ranges::find(list, entry) == list.end()) list.push_back(entry);
}

// An attempt at a fix may edit the faulting line, and that alone makes no new bug.
bool is_in_same_place(const Failure& a, const Failure& b) {
  if (a.fault != b.fault || a.stack.empty() || b.stack.empty()) return false;
  const Frame& one = a.stack[0];
  const Frame& other = b.stack[0];
  return bare_name(one.function) == bare_name(other.function) &&
         one.line - one.function_line == other.line - other.function_line;
}

// The first release did not store who had reported a bug, but its name for the fault tells.
std::string sanitizer_needed_for(const Bug& bug) {
  const Failure& failure = bug.failure;
  const std::string& fault = failure.fault;
  const bool is_signal = fault.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  if (is_signal || !failure.reporter.ends_with("Sanitizer")) {
    const bool is_asans = fault.find("buffer-") != fault.npos ||
                          fault.find("-after-") != fault.npos || fault.ends_with("-free");
    return is_asans ? "AddressSanitizer" : "";
  }
  return fault == kStackOverflow ? "" : failure.reporter;
}

class Historian {
 public:
  Historian(const std::vector<Trial>& trials, const Outlook& outlook) : outlook_(outlook) {
    for (const Trial& trial : trials) {
      trials_by_hash_[trial.hash].push_back(&trial);
      if (!trial.verdict->failure) continue;
      Group*& group = groups_by_id_[trial.verdict->failure->id];
      if (group == nullptr) group = &groups_.emplace_back();
      group->trials.push_back(&trial);
    }
  }

  Grouping write(const std::vector<Bug>& known) {
    for (const Bug& bug : known) match_by_id(bug);
    for (const Bug& bug : known) match_by_place(bug);
    for (Group& group : groups_) describe(group);
    std::vector<Bug> unseen;
    for (const Bug& bug : known) {
      if (auto left = follow(bug)) unseen.push_back(std::move(*left));
    }
    Grouping result = {{.frames = outlook_.frames, .tally = tally_}};
    for (Group& group : groups_) {
      result.examples.push_back(example_of(group));
      result.findings.bugs.push_back(std::move(group.bug));
    }
    std::ranges::move(unseen, std::back_inserter(result.findings.bugs));
    result.examples.resize(result.findings.bugs.size());
    return result;
  }

 private:
  std::string view_of(const std::string& harness) const {
    return fmt::format("{} {}", outlook_.frames,
                       fmt::join(outlook_.viewpoints.at(harness).sanitizers, " "));
  }

  // Harnesses may differ in their sanitizers, so only the bug's own is compared.
  bool is_seen_as_before(const Bug& bug) const {
    return outlook_.viewpoints.contains(bug.harness)
               ? bug.view == view_of(bug.harness)
               : bug.view.starts_with(fmt::format("{} ", outlook_.frames));
  }

  // Adds to `harnesses` those that reached the bug and cannot be run now. Returns the doubt.
  std::string add_unchecked(const Bug& known, std::set<std::string>& harnesses) const {
    std::string doubt;
    for (const std::string& name : known.harnesses) {
      const auto found = outlook_.unchecked.find(name);
      if (found == outlook_.unchecked.end()) continue;
      harnesses.insert(name);
      if (doubt.empty()) doubt = fmt::format("Not checked on {}: {}.", name, found->second);
    }
    return doubt;
  }

  std::vector<const Trial*> trials_of(const Bug& bug) const {
    std::vector<const Trial*> trials;
    for (const uint64_t hash : bug.input_hashes) {
      const auto found = trials_by_hash_.find(hash);
      if (found == trials_by_hash_.end()) continue;
      trials.insert(trials.end(), found->second.begin(), found->second.end());
    }
    return trials;
  }

  Group* group_of(const Trial& trial) const {
    return trial.verdict->failure ? groups_by_id_.at(trial.verdict->failure->id) : nullptr;
  }

  void match(const Bug& bug, Group& group) {
    if (group.known == nullptr && matches_.try_emplace(&bug, &group).second) group.known = &bug;
  }

  void match_by_id(const Bug& bug) {
    for (const std::string& id : {bug.id, bug.failure.id}) {
      if (groups_by_id_.contains(id)) match(bug, *groups_by_id_.at(id));
    }
  }

  // Samples of one hang may fall in different functions.
  void match_by_place(const Bug& bug) {
    if (!is_seen_as_before(bug)) return;
    for (const Trial* trial : trials_of(bug)) {
      Group* group = group_of(*trial);
      if (group != nullptr && (is_in_same_place(bug.failure, group->failure()) ||
                               (bug.failure.is_hang() && trial->verdict->hung()))) {
        match(bug, *group);
      }
    }
  }

  // The gravest and then the smallest, of those that a sanitizer confirms if there are any.
  static const Trial* example_of(const Group& group) {
    return *std::ranges::min_element(group.trials, {}, [](const Trial* trial) {
      const Verdict& verdict = *trial->verdict;
      return std::tuple(verdict.spared != nullptr,
                        -static_cast<int>(verdict.failure->severity.level), trial->input.size,
                        trial->origin != Origin::kMinimized);
    });
  }

  void describe(Group& group) const {
    Bug& bug = group.bug;
    if (group.known != nullptr) {
      bug = *group.known;
      if (!bug.still_fails()) bug.state = State::kBack;
    } else {
      bug.id = group.failure().id;
      bug.first_seen_unix_ms = group.trials.front()->input.modified_ms;
      bug.first_seen_run_time_ms = group.trials.front()->input.run_time_ms;
    }
    std::set<std::string> harnesses;
    bug.doubt = add_unchecked(bug, harnesses);
    bug.harness = example_of(group)->harness;
    bug.view = view_of(bug.harness);
    bug.program_hash = outlook_.viewpoints.at(bug.harness).program_hash;
    bug.evidence = Evidence::kShown;
    bug.inputs.clear();
    const Trial* smallest = *std::ranges::min_element(group.trials, {}, [](const Trial* trial) {
      return std::pair(trial->origin == Origin::kMinimized, trial->input.size);
    });
    bug.reproducer = printable(smallest->input.path.native());
    bug.reproducer_size = smallest->input.size;
    for (const Trial* trial : group.trials) {
      bug.input_hashes.insert(trial->hash);
      if (!trial->harness.empty()) harnesses.insert(trial->harness);
      if (trial->origin == Origin::kMinimized) continue;
      bug.inputs.push_back(printable(trial->input.path.native()));
    }
    bug.harnesses.assign(harnesses.begin(), harnesses.end());
  }

  // Counts the saved inputs, or the minimised one if they are gone.
  void count_outcomes(Bug& bug, const Group* own, const std::vector<const Trial*>& trials) {
    const auto is_saved = [](const Trial* trial) { return trial->origin != Origin::kMinimized; };
    const bool has_saved = std::ranges::any_of(trials, is_saved);
    bug.tally = {};
    bug.became.clear();
    for (const Trial* trial : trials) {
      const Group* group = group_of(*trial);
      const bool hung = trial->verdict->hung();
      const bool is_same = group == own || (hung && bug.failure.is_hang());
      const auto outcome = group == nullptr ? &Tally::fixed
                           : is_same        ? &Tally::same
                           : hung           ? &Tally::hang
                                            : &Tally::elsewhere;
      if (group != nullptr && group != own) add_once(bug.became, group->bug.id);
      if (is_saved(trial) || !has_saved) ++(bug.tally.*outcome);
      const bool is_crash = trial->origin == Origin::kCrashes && !bug.failure.is_hang();
      if (is_crash && counted_.insert(trial).second) ++(tally_.*outcome);
    }
  }

  // The same failures under another name, because they are seen with other means.
  bool absorb(const Bug& known, const std::vector<const Trial*>& trials) {
    std::unordered_set<Group*> heirs;
    for (const Trial* trial : trials) {
      Group* group = group_of(*trial);
      if (group == nullptr || trial->verdict->hung() != known.failure.is_hang()) continue;
      const bool gained_place =
          known.failure.stack.empty() && known.failure.fault == group->failure().fault;
      if (!is_seen_as_before(known) || known.failure.is_hang() || gained_place) heirs.insert(group);
    }
    for (Group* heir : heirs) {
      Bug& bug = heir->bug;
      if (known.state == State::kFixed && heir->known == nullptr) bug.state = State::kBack;
      add_once(bug.earlier_ids, known.id);
      for (const std::string& id : known.earlier_ids) add_once(bug.earlier_ids, id);
      std::erase(bug.earlier_ids, bug.id);
    }
    return !heirs.empty();
  }

  std::string reason_for_blindness(const Bug& known,
                                   const std::vector<const Trial*>& trials) const {
    const auto passed = [](const Trial* trial) { return !trial->verdict->failure; };
    const auto is_blind = [](const Trial* trial) { return trial->verdict->is_blind; };
    if (std::ranges::none_of(trials, passed)) return "";
    const std::string needed = sanitizer_needed_for(known);
    const auto passed_without_it = [&](const Trial* trial) {
      return passed(trial) && !outlook_.viewpoints.at(trial->harness).sanitizers.contains(needed);
    };
    if (!needed.empty() && std::ranges::any_of(trials, passed_without_it)) {
      return fmt::format("Not checked: it needs {}, which no build has now.", needed);
    }
    return std::ranges::any_of(trials, is_blind) ? "Not checked: a replay could not start." : "";
  }

  // Returns the bug if no group stands for it now.
  std::optional<Bug> follow(const Bug& known) {
    const std::vector<const Trial*> trials = trials_of(known);
    if (const auto found = matches_.find(&known); found != matches_.end()) {
      count_outcomes(found->second->bug, found->second, trials);
      return std::nullopt;
    }
    Bug bug = known;
    bug.doubt = reason_for_blindness(known, trials);
    if (!bug.doubt.empty()) {
      bug.evidence = Evidence::kBlind;
      return bug;
    }
    std::set<std::string> unchecked;
    bug.doubt = add_unchecked(known, unchecked);
    if (bug.doubt.empty() && trials.empty()) bug.doubt = "Not checked: its inputs are gone.";
    if (!bug.doubt.empty()) return bug;
    if (absorb(known, trials)) return std::nullopt;
    count_outcomes(bug, nullptr, trials);
    // A fixed bug is not revived because its inputs also lead to another that was known.
    const auto is_news = [&](const Trial* trial) {
      return group_of(*trial) != nullptr && group_of(*trial)->known == nullptr;
    };
    if (known.state == State::kFixed && std::ranges::none_of(trials, is_news)) return bug;
    bug.state = bug.became.empty() ? State::kFixed : State::kChanged;
    const auto own = outlook_.viewpoints.find(bug.harness);
    if (own != outlook_.viewpoints.end() && bug.program_hash == own->second.program_hash) {
      bug.doubt = "The program's file is the same as when it failed, so it may only be flaky.";
    }
    return bug;
  }

  const Outlook& outlook_;
  std::list<Group> groups_;  // The earliest first.
  std::unordered_map<std::string, Group*> groups_by_id_;
  std::unordered_map<uint64_t, std::vector<const Trial*>> trials_by_hash_;
  std::unordered_map<const Bug*, Group*> matches_;
  std::unordered_set<const Trial*> counted_;
  Tally tally_;
};

}  // namespace

uint64_t trial_key(const std::string& harness, uint64_t content_hash) {
  return harness.empty() ? content_hash : hash_bytes(fmt::format("{}/{}", harness, content_hash));
}

Grouping group_trials(const std::vector<Trial>& trials, const std::vector<Bug>& known,
                      const Outlook& outlook) {
  Grouping grouping = Historian(trials, outlook).write(known);
  std::unordered_set<uint64_t> once_crashed;
  for (const Bug& bug : known) {
    if (!bug.failure.is_hang())
      once_crashed.insert(bug.input_hashes.begin(), bug.input_hashes.end());
  }
  Findings& findings = grouping.findings;
  for (const Trial& trial : trials) {
    const Verdict& verdict = *trial.verdict;
    if (trial.origin == Origin::kHangs) {
      ++findings.saved_hangs;
      if (!verdict.failure) ++findings.slow;
    } else if (trial.origin == Origin::kCrashes) {
      ++findings.crashes;
      if (verdict.crashed() || once_crashed.contains(trial.hash)) continue;
      findings.not_reproduced.push_back({printable(trial.input.path.native()), verdict.ending});
    }
  }
  return grouping;
}

}  // namespace adarare::triage
