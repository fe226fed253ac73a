#include "tools/results/gate/precheck.h"

#include <algorithm>
#include <list>
#include <unordered_set>

#include "libadarare/sanitize/checker.h"
#include "libadarare/support/display.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/text.h"
#include "tools/harness/seeds.h"
#include "tools/results/triage/dossier.h"
#include "tools/results/triage/jobs.h"

namespace adarare::gate {
namespace {

// A bug on every path would otherwise hand triage the whole corpus. Beyond this many, a crash is a
// suspect only if it takes an edge that no earlier one did.
constexpr size_t kCrashesAlwaysKept = 32;
// Each costs twice the time limit.
constexpr size_t kMostHangs = 8;
constexpr size_t kSuspectsNamed = 3;

campaign::Conditions conditions_for(const Options& options, const harness::Harness& harness) {
  campaign::Conditions conditions = {.variables = harness.variables};
  if (harness.memory_mb) conditions.memory_mb = *harness.memory_mb;
  if (options.afl) {
    conditions.input_file = options.afl->value_of('f').value_or("");
    conditions.extension = options.afl->value_of('e').value_or("");
    conditions.address_limit = options.afl->address_limit();
    conditions.hang_ms =
        parse_number<int>(get_variable("AFL_HANG_TMOUT")).value_or(conditions.hang_ms);
  }
  conditions.hang_ms = std::max(conditions.hang_ms, harness.timeout_ms.value_or(0));
  return conditions;
}

size_t longest_input(const Options& options, const harness::Harness& harness) {
  const std::string given = options.afl ? options.afl->value_of('G').value_or("") : "";
  return std::min(parse_number<size_t>(given).value_or(harness.max_len.value_or(SIZE_MAX)),
                  exec::kLargestInput);
}

// One harness's builds, with a fork server for each.
class Bench {
 public:
  Bench(exec::Target target, size_t longest, HarnessOutcome& outcome)
      : longest_(longest),
        outcome_(outcome),
        borrowed_(target.input_file),
        target_(with_named_input(std::move(target))),
        program_(target_, scratch_.path() / "program", std::nullopt) {
    const std::vector<exec::SanitizedBuild> builds = exec::find_sanitized_builds(target_.program);
    if (auto warning = sanitize::blindness_warning(target_.program, builds)) {
      outcome_.notes.push_back(std::move(*warning));
    }
    for (const exec::SanitizedBuild& build : builds) {
      const std::filesystem::path folder = scratch_.path() / build.name;
      checkers_.emplace_back(build.name, exec::sanitized_target(target_, build, folder / "build"),
                             folder, faults_, std::nullopt);
    }
  }

  // It is stored already, so it is no suspect.
  bool still_fails(const std::filesystem::path& reproducer) {
    const std::string bytes = harness::read_start(reproducer, exec::kLargestInput);
    seen_.insert(hash_bytes(bytes));
    const bool fails = program_.run(bytes) != exec::Verdict::kExited;
    ++outcome_.replayed;
    return check(bytes).has_fault || fails;
  }

  void replay(const std::filesystem::path& file) {
    std::string bytes = harness::read_start(file, longest_);
    // No fuzzer runs an empty input.
    if (bytes.empty() || !seen_.insert(hash_bytes(bytes)).second) return;
    const exec::Verdict verdict = program_.run(bytes);
    ++outcome_.replayed;
    const bool hangs = verdict == exec::Verdict::kHung;
    if (verdict == exec::Verdict::kExited && paths_.size() < 2) paths_.insert(path_taken());
    const bool is_new_crash = verdict == exec::Verdict::kCrashed && is_worth_keeping();
    const bool is_new_fault = !hangs && check(bytes).is_news;
    if (!hangs && !is_new_crash && !is_new_fault) return;
    if (suspects_.size() < kSuspectsNamed) {
      fmt::print(stderr, "adarare: gate: {} {} on {}\n", outcome_.title(),
                 hangs ? "passes a limit" : "fails", printable(file.native()));
    }
    suspects_.push_back({std::move(bytes), hangs});
    if (hangs && ++hangs_ == kMostHangs) {
      throw Error("the replay stopped after {} inputs passed a limit. Raise -t or -m, or fix them.",
                  kMostHangs);
    }
  }

  bool saw_one_path() const { return paths_.size() == 1 && suspects_.empty(); }
  std::vector<triage::FailingInput> take_suspects() { return std::move(suspects_); }

 private:
  struct Check {
    bool has_fault = false;
    bool is_news = false;
  };

  // A fork server has no other way to name the input's file.
  exec::Target with_named_input(exec::Target target) const {
    if (target.input_name.empty() || target.reads_standard_input()) return target;
    if (target.input_file.empty()) target.input_file = scratch_.path() / target.input_name;
    return target;
  }

  Check check(const std::string& bytes) {
    Check result;
    for (auto checker = checkers_.begin(); checker != checkers_.end();) {
      try {
        result.has_fault |= checker->run(bytes) == exec::Verdict::kCrashed;
        result.is_news |= checker->news().has_value();
        ++checker;
      } catch (const Error& failure) {
        outcome_.problems.push_back(sanitize::loss_warning(checker->build(), failure.what()));
        checker = checkers_.erase(checker);
      }
    }
    return result;
  }

  uint64_t path_taken() const {
    const exec::Trace trace = program_.trace();
    return hash_bytes({reinterpret_cast<const char*>(trace.data()), trace.size()});
  }

  bool is_worth_keeping() {
    const exec::Trace trace = program_.trace();
    crash_edges_.resize(std::max(crash_edges_.size(), trace.size()));
    bool has_new_edge = false;
    for (size_t edge = 0; edge < trace.size(); ++edge) {
      if (trace[edge] == 0 || crash_edges_[edge]) continue;
      crash_edges_[edge] = has_new_edge = true;
    }
    return ++crashes_ <= kCrashesAlwaysKept || has_new_edge;
  }

  size_t longest_;
  HarnessOutcome& outcome_;
  ScratchFolder scratch_;
  triage::BorrowedFile borrowed_;
  exec::Target target_;
  exec::ForkServer program_;
  sanitize::KnownFaults faults_;
  std::list<sanitize::Checker> checkers_;

  std::unordered_set<uint64_t> seen_;
  std::unordered_set<uint64_t> paths_;  // Up to two.
  std::vector<bool> crash_edges_;
  size_t crashes_ = 0;
  size_t hangs_ = 0;
  std::vector<triage::FailingInput> suspects_;
};

// A hang would only cost its time limit twice over, before triage does the same.
void replay_reproducers(const std::filesystem::path& out, const std::vector<triage::Bug>& known,
                        const HarnessOutcome& outcome, Bench& bench) {
  for (const triage::Bug& bug : known) {
    const std::filesystem::path file = triage::BugFiles(out).stored_input(bug);
    if (bug.harness != outcome.name || bug.failure.is_hang() || !is_plain_file(file)) continue;
    if (!bench.still_fails(file)) continue;
    fmt::print(stderr, "adarare: gate: {} fails on the reproducer of bug {}\n", outcome.title(),
               bug.id);
  }
}

}  // namespace

Precheck precheck(const Options& options, const std::filesystem::path& out,
                  const harness::Request& request, const std::vector<triage::Bug>& known,
                  HarnessOutcome& outcome) {
  Precheck result;
  std::optional<Bench> bench;
  try {
    // The fuzzing will say all this.
    const harness::Harness harness = harness::prepare(request, [](const std::string&) {});
    const campaign::Conditions& conditions =
        result.conditions.emplace(conditions_for(options, harness));
    exec::Target target = triage::subject_under(request.target, conditions, {}).target;
    target.limits.timeout_ms = conditions.hang_ms;
    if (!target.runtime.is_present) {
      throw Error("it is not instrumented. Build it with `adarare build` or adarare-clang-lto.");
    }
    std::vector<std::filesystem::path> inputs = harness.seeds;
    if (const std::optional<campaign::Campaign> campaign = campaign_in(request.out)) {
      triage::refuse_to_share_input_file(*campaign, target);
      for (const campaign::SavedInput& input : saved_corpus(*campaign))
        inputs.push_back(input.path);
    }
    bench.emplace(target, longest_input(options, harness), outcome);
    replay_reproducers(out, known, outcome, *bench);
    constexpr size_t kInputsForEachLine = 20'000;
    for (size_t i = 0; i < inputs.size() && !triage::interruption(); ++i) {
      // A running instance may have renamed it.
      if (is_plain_file(inputs[i])) bench->replay(inputs[i]);
      if ((i + 1) % kInputsForEachLine != 0) continue;
      fmt::print(stderr, "adarare: gate: {}: {} of {}\n", outcome.title(), i + 1, inputs.size());
    }
    result.may_ignore_input = !target.runtime.has_driver && bench->saw_one_path();
  } catch (const std::runtime_error& failure) {
    outcome.problems.emplace_back(failure.what());
    // On a program that does not start, every known bug would pass for fixed. Without the flag,
    // one that is not instrumented may be what the user means to fuzz.
    if (outcome.replayed == 0 && (bench || options.fail_on_new_bug)) result.conditions.reset();
  }
  if (bench) result.suspects = bench->take_suspects();
  return result;
}

std::optional<campaign::Campaign> campaign_in(const std::filesystem::path& folder) {
  try {
    return campaign::open_campaign(folder);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace adarare::gate
