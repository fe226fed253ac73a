#include "libadarare/exec/warden/memory_watch.h"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <utility>

#include "libadarare/support/process_table.h"

namespace adarare::exec {
namespace {

std::chrono::nanoseconds cpu_time_of(const std::vector<pid_t>& processes) {
  std::chrono::nanoseconds total{};
  for (const pid_t process : processes) {
    clockid_t clock = 0;
    timespec time{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) continue;
    total += std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }
  return total;
}

}  // namespace

std::chrono::nanoseconds MemoryWatch::check() {
  constexpr std::chrono::nanoseconds kInterval = std::chrono::milliseconds(200);
  constexpr int kRestPerWork = 200;  // Half a percent of a core at most, however big /proc is.
  if (limit_mb_ == 0) return std::chrono::hours(1);

  // Processes that have not run have neither grown nor forked.
  const std::chrono::nanoseconds cpu_time = cpu_time_of(processes_);
  if (std::exchange(cpu_time_, cpu_time) == cpu_time && !processes_.empty()) return kInterval;

  const std::chrono::nanoseconds before = cpu_time_of({getpid()});
  processes_ = descendants_of(getpid());
  for (const pid_t process : processes_) {
    const auto status = status_of(process);
    if (process == exempt_ || !status || status->resident_bytes >> 20 < limit_mb_) continue;
    kill(process, SIGKILL);
    std::fprintf(stderr, "adarare: killed process %d at the memory limit of %" PRIu64 " MB.\n",
                 process, limit_mb_);
  }
  return std::max(kInterval, kRestPerWork * (cpu_time_of({getpid()}) - before));
}

}  // namespace adarare::exec
