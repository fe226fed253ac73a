#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace adarare::exec {

// Kills the descendants of this process whose resident memory passes a limit.
class MemoryWatch {
 public:
  MemoryWatch(uint64_t limit_mb, pid_t exempt) : limit_mb_(limit_mb), exempt_(exempt) {}

  // Returns when to check again.
  std::chrono::nanoseconds check();

 private:
  uint64_t limit_mb_;
  pid_t exempt_;
  std::vector<pid_t> processes_;
  std::chrono::nanoseconds cpu_time_{-1};  // of processes_, just before they were last listed
};

}  // namespace adarare::exec
