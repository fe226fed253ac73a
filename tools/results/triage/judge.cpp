#include "tools/results/triage/judge.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <functional>

#include "libadarare/exec/sanitized_builds.h"
#include "libadarare/exec/single_run.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/results/triage/jobs.h"

namespace adarare::triage {
namespace {

constexpr const char* kAsan = "AddressSanitizer";

// Every sanitizer's runtime holds UBSan's too, so that counts only where it was asked for.
std::set<std::string> sanitizers_in(const Build& build) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kMarks = {{
      {kAsan, "__asan_init"},
      {"LeakSanitizer", "__lsan_do_leak_check"},
      {"MemorySanitizer", "__msan_init"},
      {"ThreadSanitizer", "__tsan_init"},
      {"UndefinedBehaviorSanitizer", "__ubsan_handle_"},
  }};
  std::set<std::string> found;
  for (const auto& [name, mark] : kMarks) {
    if (file_contains(build.target.program, mark)) found.insert(name);
  }
  if (!build.is_program() && build.name != "ubsan") found.erase(kMarks.back().first);
  return found;
}

// ASan names the first bad access. UBSan comes last, since it may stop at something harmless on the
// way to a crash.
int rank_of(const Build& build) {
  if (build.sanitizers.contains(kAsan)) return 0;
  if (build.name == "ubsan") return 3;
  return build.is_program() ? 2 : 1;
}

bool failed_to_start(const exec::SingleRun& run) {
  // The statuses that a shell and the dynamic loader give, and a sanitizer without its memory.
  const int status = WIFEXITED(run.status) ? WEXITSTATUS(run.status) : 0;
  const auto says = [&](const char* words) { return run.output.find(words) != std::string::npos; };
  return status == 126 || status == 127 ||
         (run.status != 0 && (says("ReserveShadowMemoryRange") || says("Shadow memory range")));
}

std::optional<Crash> crash_in(const exec::SingleRun& run, const exec::Target& target) {
  if (run.ending == exec::Ending::kEnded) {
    return read_crash(run.output, run.status,
                      parse_number<int>(target.variables.value_of("AFL_CRASH_EXITCODE")));
  }
  Crash crash = {.samples = read_samples(run.output)};
  if (run.ending == exec::Ending::kOutOfMemory) {
    crash.fault = kOutOfMemory;
    crash.message = fmt::format("the target passed the limit of {} MB", target.limits.memory_mb);
  } else {
    crash.fault = kTimeout;
    crash.message =
        fmt::format("the target was still running after {:g} s", target.limits.timeout_ms / 1000.0);
  }
  return crash;
}

// A sanitized build is slower and larger than the program, and has its own ways not to start.
bool only_program_can_confirm(const Failure& failure) {
  return failure.reporter.empty() &&
         (failure.is_hang() || failure.fault == kOutOfMemory || failure.stack.empty());
}

}  // namespace

Judge::Judge(const std::vector<Subject>& subjects, const RunOptions& options, Home home)
    : jobs_(options.jobs), diagnoser_(options.frames, std::move(home)) {
  for (const Subject& subject : subjects) add_builds(subject);
  for (Build& build : builds_) build.sanitizers = sanitizers_in(build);
  builds_.sort([](const Build& a, const Build& b) { return rank_of(a) < rank_of(b); });
  if (sanitizers().empty()) {
    fmt::print(stderr,
               "adarare: {} has no sanitizer and no twin, so a memory error that it survives will "
               "pass. Build it with adarare-clang-lto and ADARARE_SANITIZE=1.\n",
               printable(builds_.front().target.command.front()));
  }
}

void Judge::add_builds(const Subject& subject) {
  const exec::Target& target = subject.target;
  if (!target.input_file.empty()) {
    const std::filesystem::path file = absolute(target.input_file).lexically_normal();
    borrowed_.try_emplace(file, file);
    jobs_ = 1;
  }
  Build& program = builds_.emplace_back(Build{Build::kProgram, target, subject.hang_ms});
  program.origin = &program;
  for (const exec::SanitizedBuild& build : exec::find_sanitized_builds(target.program)) {
    exec::Target sanitized =
        exec::sanitized_target(target, build, twins_.path() / std::to_string(builds_.size()));
    sanitized.address_limit = 0;
    builds_.push_back({build.name, std::move(sanitized), subject.hang_ms, &program});
  }
}

std::set<std::string> Judge::sanitizers() const {
  std::set<std::string> all;
  for (const Build& build : builds_) all.insert(build.sanitizers.begin(), build.sanitizers.end());
  return all;
}

Verdict Judge::run(const std::filesystem::path& input, const Build& build, exec::Checks checks,
                   bool is_brief) {
  exec::Target target = build.target;
  if (is_brief) target.limits.timeout_ms = build.hang_ms;
  const exec::SingleRun run = exec::run_once(target, input, checks, interruption());
  Verdict verdict = {.build = &build, .checks = checks};
  if (run.ending == exec::Ending::kCancelled) return verdict;

  std::optional<Crash> crash = crash_in(run, target);
  if (!crash) {
    verdict.could_not_start = failed_to_start(run);
    verdict.ending = "the target " + exec::describe_status(run.status) +
                     (run.status != 0 ? exec::last_words(run.output) : "");
    return verdict;
  }
  // The user asked about the program, which this signal would kill.
  const std::string& fault = crash->fault;
  if (!build.is_program() && (fault == "SEGV" || fault == "FPE" || fault == "BUS")) {
    crash->fault.insert(0, "SIG");
  }
  verdict.failure = std::make_shared<Failure>(diagnoser_.diagnose(*crash));
  if (verdict.hung()) verdict.ending = crash->message;
  return verdict;
}

Verdict Judge::try_builds(const std::filesystem::path& input, bool expects_hang, bool is_strict) {
  std::vector<const Build*> order;
  for (const Build& build : builds_) order.push_back(&build);
  if (expects_hang)
    std::stable_partition(order.begin(), order.end(), std::mem_fn(&Build::is_program));

  Verdict best;
  const Build* spared = nullptr;
  bool is_blind = false;
  for (const Build* build : order) {
    // A campaign cannot have seen a leak on any other build, and most programs have some.
    const exec::Checks checks = {.huge_allocations = is_strict,
                                 .undefined_behavior = is_strict || build->name == "ubsan",
                                 .leaks = is_strict && build->is_program()};
    Verdict verdict = run(input, *build, checks, expects_hang);
    if (!build->is_program() && verdict.could_not_start) {
      is_blind = true;
      std::call_once(warned_of_blindness_, [&] {
        fmt::print(stderr, "adarare: the {} build does not start, so its errors will pass: {}\n",
                   build->name, verdict.ending);
      });
    } else if (!verdict.failure) {
      if (build->sanitizers.contains(kAsan) && !build->is_program()) spared = build;
      if (build->is_program() && !best.failure) best = verdict;
    } else if (!build->is_program() && only_program_can_confirm(*verdict.failure)) {
      expects_hang = expects_hang || verdict.hung();
    } else if (!best.failure || !verdict.failure->stack.empty()) {
      const bool is_plain_crash = verdict.crashed() && verdict.failure->reporter.empty();
      if (is_plain_crash && spared != nullptr && spared->origin == build) verdict.spared = spared;
      best = verdict;
      if (!best.failure->stack.empty() || best.hung()) break;
    }
  }
  best.is_blind = is_blind;
  return best;
}

Verdict Judge::judge(const std::filesystem::path& input, Suspicion suspicion) {
  Verdict verdict;
  try {
    verdict = try_builds(input, suspicion.hangs, false);
    if (!verdict.failure && !verdict.could_not_start && suspicion.needs_checks) {
      // libFuzzer saves an input that asks for too much memory beside its hangs.
      const Verdict strict = try_builds(input, suspicion.hangs, true);
      if (strict.crashed() && (!suspicion.hangs || strict.failure->fault == kOutOfMemory)) {
        verdict = strict;
      }
    }
  } catch (const std::filesystem::filesystem_error& failure) {
    std::error_code absent;
    if (failure.code() != std::errc::permission_denied && exists(input, absent)) throw;
    return {.ending = "it cannot be read: " + failure.code().message(), .is_blind = true};
  }
  if (verdict.failure) share_failure(verdict);
  return verdict;
}

void Judge::share_failure(Verdict& verdict) {
  const std::scoped_lock lock(mutex_);
  const std::tuple key(verdict.failure->id, verdict.failure->severity.level, verdict.build);
  verdict.failure = failures_.try_emplace(key, verdict.failure).first->second;
}

void check_that_it_started(const std::vector<Verdict>& verdicts) {
  if (verdicts.empty() || !std::ranges::all_of(verdicts, &Verdict::could_not_start)) return;
  throw Error("{} does not start here: {}",
              printable(verdicts.front().build->target.command.front()), verdicts.front().ending);
}

}  // namespace adarare::triage
