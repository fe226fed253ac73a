#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "libadarare/support/display.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

constexpr double kSlowExecsPerSec = 100;
constexpr double kLeastStability = 0.9;
constexpr double kMostTimeoutShare = 0.5;
constexpr double kLeastStallSec = 3600;
// fuzzer_stats is rewritten every minute.
constexpr double kLongestSilenceSec = 600;

// Finds thin out as any campaign ages, so an hour without one says little after a week.
bool is_stalled(double fruitless_sec, double run_time_sec) {
  return fruitless_sec >= kLeastStallSec && fruitless_sec >= run_time_sec / 2;
}

Warning stall_warning(double fruitless_sec, double run_time_sec) {
  return {"stalled",
          {},
          fmt::format("No new coverage for {}, out of {}.", duration_text(fruitless_sec),
                      duration_text(run_time_sec)),
          "`adarare report` lists the branches that block it. Add seeds or a dictionary for them, "
          "or a CmpLog build (-c)."};
}

// Where to look for the cause of a death that left no word.
std::string_view likely_cause(const Status& status) {
  return status.disk_is_full ? "Its disk is full, so make room there."
                             : "See its last output, and `dmesg` for an out-of-memory kill.";
}

Warning dead_ensemble_warning(const Status& status) {
  constexpr std::string_view kResume = "To resume, repeat its command.";
  if (!status.failure) {
    return {"dead",
            {},
            fmt::format("The {} did not exit cleanly, and is not running on this machine.",
                        kind_name(status.kind)),
            fmt::format("{} {}", likely_cause(status), kResume)};
  }
  const auto names = [&](int error) {
    return status.failure->find(std::strerror(error)) != std::string::npos;
  };
  const bool lacked_room = status.disk_is_full || names(ENOSPC) || names(EDQUOT);
  return {
      "dead",
      {},
      fmt::format("The {} stopped on an error: {}", kind_name(status.kind), *status.failure),
      fmt::format("{} {}", lacked_room ? "Its disk was full, so make room there." : "Mend that.",
                  kResume)};
}

std::vector<Warning> instance_warnings(const InstanceStatus& instance, const Status& status) {
  std::vector<Warning> warnings;
  if (instance.problem) {
    warnings.push_back({"dead",
                        {},
                        fmt::format("It could not be fuzzed: {}", *instance.problem),
                        "Mend that, and repeat the project's command."});
  } else if (instance.state == campaign::State::kDead) {
    warnings.push_back(
        {"dead",
         {},
         "It did not exit cleanly, and is not running on this machine.",
         fmt::format("{} To resume, repeat its command with `-i -`.", likely_cause(status))});
  }
  if (status.is_share && instance.silent_sec > 0) {
    warnings.push_back(
        {"silent",
         {},
         fmt::format("It has sent no word for {}.", duration_text(instance.silent_sec)),
         "It was killed or cannot reach the folder, or this copy of the folder is "
         "old. All that it published counts. Its own output says more."});
  } else if (instance.silent_sec >= kLongestSilenceSec) {
    warnings.push_back(
        {"unresponsive",
         {},
         fmt::format("It has written nothing for {}.", duration_text(instance.silent_sec)),
         "If it is suspended, send it SIGCONT. Otherwise stop it, and resume with "
         "`-i -`."});
  }
  const Figures& figures = instance.figures;
  // Without the batches, a fast fuzzer would seem to be slow, or to wait for timeouts.
  if (instance.tally_problem) {
    warnings.push_back({"uncounted",
                        {},
                        *instance.tally_problem,
                        "Its executions and its speed may lack those in batches, until that file "
                        "can be read."});
  } else if (instance.timeout_share >= kMostTimeoutShare) {
    warnings.push_back({"timeouts",
                        {},
                        fmt::format("About {:.0f}% of its time goes to runs that time out.",
                                    100 * *instance.timeout_share),
                        "If the target is only slow, raise -t. If it hangs, mend what the saved "
                        "hangs show, or lower -t."});
  } else if (figures.execs_per_sec && *figures.execs_per_sec < kSlowExecsPerSec) {
    warnings.push_back({"slow",
                        {},
                        fmt::format("Only {:.0f} executions a second.", *figures.execs_per_sec),
                        "Use persistent mode and small seeds, give it a core of its own, and put "
                        "AFL_TMPDIR on a RAM disk."});
  }
  if (instance.stability && *instance.stability < kLeastStability) {
    warnings.push_back({"unstable",
                        {},
                        fmt::format("Only {:.1f}% of its edges repeat for the same input.",
                                    100 * *instance.stability),
                        "Remove randomness, clocks and threads from the harness, and reset global "
                        "state between persistent runs."});
  }
  if (is_stalled(instance.fruitless_sec, figures.run_time_sec)) {
    warnings.push_back(stall_warning(instance.fruitless_sec, figures.run_time_sec));
  }
  return warnings;
}

}  // namespace

std::vector<Warning> find_warnings(const Status& status) {
  std::vector<Warning> warnings;
  if (status.kind != campaign::Kind::kAfl) {
    if (status.state == campaign::State::kDead) warnings.push_back(dead_ensemble_warning(status));
    const double run_time = status.total.run_time_sec;
    const double fruitless = status.total.since_find_sec.value_or(run_time);
    if (is_stalled(fruitless, run_time)) warnings.push_back(stall_warning(fruitless, run_time));
  }
  for (const InstanceStatus& instance : status.instances) {
    for (Warning& warning : instance_warnings(instance, status)) {
      warning.instance = instance.name;
      warnings.push_back(std::move(warning));
    }
  }
  return warnings;
}

}  // namespace adarare::status
