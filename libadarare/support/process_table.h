// Other processes, as /proc shows them. A process that has just ended reads as absent.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

namespace adarare {

struct ProcessStatus {
  pid_t parent;
  char state;  // As in ps: T is stopped, Z has ended.
  uint64_t start_ticks;
  uint64_t resident_bytes;
  std::chrono::milliseconds cpu_time;  // With that of the children that it has waited for.
};

std::optional<ProcessStatus> status_of(pid_t process);

// Parents first and elder siblings first, without `root` itself.
std::vector<pid_t> descendants_of(pid_t root);

// Binds each of its threads to the core.
void pin_process(pid_t process, int core);

}  // namespace adarare
