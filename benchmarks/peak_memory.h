#pragma once

#include <sys/resource.h>

namespace adarare {

// The most that this process has had resident.
inline double peak_mib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024.0;
}

}  // namespace adarare
