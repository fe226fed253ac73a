#include "tools/results/triage/replay.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

#include "libadarare/exec/single_run.h"
#include "libadarare/support/error.h"

namespace adarare::triage {
namespace {

using exec::HugeAllocation;

volatile std::sig_atomic_t interrupted = 0;

// One line that rewrites itself on a terminal; elsewhere, a line for each tenth.
void show_progress(size_t done, size_t total) {
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\rReplayed {} of {}{}", done, total, done == total ? "\n" : "");
  } else if (done * 10 / total != (done - 1) * 10 / total) {
    fmt::print(stderr, "Replayed {} of {}\n", done, total);
  }
}

Outcome ended_with(int status, std::string_view output, HugeAllocation huge) {
  return {read_crash(output, status), huge,
          "the target " + exec::describe_status(status) + (status ? exec::last_words(output) : ""),
          // The statuses that a shell and the dynamic loader give.
          WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127)};
}

}  // namespace

std::vector<Outcome> replay(const exec::Target& target,
                            const std::vector<std::filesystem::path>& inputs, size_t jobs) {
  // Leaving by an exception removes the scratch folders.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int) { interrupted = 1; });
  std::vector<Outcome> outcomes(inputs.size());
  std::map<size_t, exec::SingleRun> running;
  size_t done = 0;
  const auto finish = [&](size_t index, Outcome outcome) {
    outcomes[index] = std::move(outcome);
    show_progress(++done, inputs.size());
  };
  const auto start = [&](size_t index, HugeAllocation huge) {
    outcomes[index].huge = huge;
    try {
      running.try_emplace(index, target, inputs[index], huge);
    } catch (const std::filesystem::filesystem_error& failure) {
      finish(index, {.otherwise = "it cannot be read: " + failure.code().message()});
    }
  };

  for (size_t next = 0; done < inputs.size();) {
    while (next < inputs.size() && running.size() < jobs) {
      start(next++, HugeAllocation::kReturnsNull);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (interrupted != 0) throw Error("interrupted after {} of {} replays", done, inputs.size());
    for (auto run = running.begin(); run != running.end();) {
      const auto current = run++;
      if (!current->second.poll()) continue;
      const size_t index = current->first;
      const std::optional<int> status = current->second.status();
      Outcome outcome =
          status ? ended_with(*status, current->second.output(), outcomes[index].huge)
                 : Outcome{.otherwise = fmt::format("the target was still running after {} s",
                                                    target.limits.timeout_ms / 1000.0)};
      running.erase(current);
      if (status && !outcome.crash && outcome.huge == HugeAllocation::kReturnsNull) {
        start(index, HugeAllocation::kIsReported);
      } else {
        finish(index, std::move(outcome));
      }
    }
  }
  return outcomes;
}

}  // namespace adarare::triage
