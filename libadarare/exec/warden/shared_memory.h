#pragma once

#include <sys/types.h>

#include <ctime>
#include <set>

namespace adarare::exec {

// Removes the shared memory that these processes, now ended, made since `start`.
void remove_shared_memory(const std::set<pid_t>& makers, std::time_t start);

}  // namespace adarare::exec
