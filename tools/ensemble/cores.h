// Which cores the workers get, and what else they may use of the machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/ensemble/dispatch/pools.h"

namespace adarare::ensemble {

// A core for each worker, from those that this process may use; the least busy if there is a
// choice. By default there is a worker for each core, up to a container's CPU quota.
std::vector<int> choose_cores(std::optional<int> workers, const dispatch::Say& say);

// Confines this process, and so whatever it starts.
void keep_to(const std::vector<int>& cores);

// Every instance and evaluator takes a few descriptors, and no crash should write a core file.
void set_own_limits();

// The machine's, or a container's if that is less.
uint64_t memory_mb();

// The whole cores that a cgroup's cpu.max allows, rounded up; nothing if it sets no limit.
std::optional<size_t> cores_in_quota(std::string_view cpu_max);

// `cores` ordered by how long each was idle between two readings of /proc/stat, the longest first.
std::vector<int> idlest_first(std::vector<int> cores, std::string_view before,
                              std::string_view after);

}  // namespace adarare::ensemble
