#include "tools/results/triage/jobs.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

std::atomic<bool> is_interrupted = false;

// Leaving by an exception removes the scratch folders. nohup(1) works by ignoring SIGHUP.
void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, SIG_IGN) != SIG_IGN) {
      std::signal(signal, [](int) { is_interrupted = true; });
    }
  }
}

// One line that rewrites itself on a terminal; elsewhere, a line for each tenth. A terminal that
// has gone is no reason to stop.
void show_progress(std::string_view verb, size_t done, size_t total) {
  const std::string line = fmt::format("{} {} of {}", verb, done, total);
  if (isatty(STDERR_FILENO) != 0) {
    std::fprintf(stderr, "\r%s%s", line.c_str(), done == total ? "\n" : "");
  } else if (done * 10 / total != (done - 1) * 10 / total) {
    std::fprintf(stderr, "%s\n", line.c_str());
  }
}

}  // namespace

const std::atomic<bool>& interruption() { return is_interrupted; }

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void in_parallel(size_t count, size_t jobs, std::string_view verb,
                 const std::function<void(size_t)>& work) {
  catch_signals();
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  std::exception_ptr failure;
  const auto take_work = [&] {
    try {
      for (size_t index = next++; index < count && !is_interrupted; index = next++) {
        work(index);
        const std::scoped_lock lock(mutex);
        if (!is_interrupted) show_progress(verb, ++done, count);
      }
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
      next = count;
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() < std::min(jobs, count)) threads.emplace_back(take_work);
  threads.clear();
  if (is_interrupted)
    throw Error("interrupted after {} of {} were {}", done, count, to_lower(verb));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace adarare::triage
