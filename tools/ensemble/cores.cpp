#include "tools/ensemble/cores.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <map>
#include <sstream>
#include <thread>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::ensemble {
namespace {

constexpr std::chrono::milliseconds kLoadSample{200};

std::vector<int> allowed_cores() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) {
    throw Error("cannot tell which cores to use: {}. At most {} are supported.",
                std::strerror(errno), CPU_SETSIZE);
  }
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

std::string read_if_present(const char* path) {
  try {
    return read_file(path, 16 << 20);
  } catch (const Error&) {
    return "";
  }
}

std::map<std::string, int64_t> idle_ticks(std::string_view proc_stat) {
  std::map<std::string, int64_t> ticks;
  for (const std::string_view line : split_lines(proc_stat)) {
    std::istringstream fields{std::string(line)};
    std::string name;
    int64_t busy = 0;
    fields >> name >> busy >> busy >> busy;
    fields >> ticks[name];
  }
  return ticks;
}

}  // namespace

std::vector<int> choose_cores(std::optional<int> workers, const dispatch::Say& say) {
  std::vector<int> allowed = allowed_cores();
  const auto quota = cores_in_quota(read_if_present("/sys/fs/cgroup/cpu.max"));
  const size_t count = workers.value_or(std::min(allowed.size(), quota.value_or(allowed.size())));
  if (count > allowed.size()) {
    say(fmt::format("{} workers are more than the cores here; -j {} would fuzz as much", count,
                    allowed.size()));
  } else if (count < allowed.size()) {
    const std::string before = read_if_present("/proc/stat");
    std::this_thread::sleep_for(kLoadSample);
    allowed = idlest_first(allowed, before, read_if_present("/proc/stat"));
  }
  std::vector<int> cores(count);
  for (size_t worker = 0; worker < count; ++worker)
    cores[worker] = allowed[worker % allowed.size()];
  return cores;
}

void set_own_limits() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 1 << 16));
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  limit = {};
  setrlimit(RLIMIT_CORE, &limit);
}

uint64_t memory_mb() {
  const uint64_t machine = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const auto limit = parse_number<uint64_t>(trim(read_if_present("/sys/fs/cgroup/memory.max")));
  return std::min(machine, limit.value_or(machine)) >> 20;
}

void keep_to(const std::vector<int>& cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

std::optional<size_t> cores_in_quota(std::string_view cpu_max) {
  const std::vector<std::string_view> fields = split(trim(cpu_max), ' ');
  if (fields.size() != 2) return std::nullopt;
  const size_t quota = parse_number<size_t>(fields[0]).value_or(0);
  const size_t period = parse_number<size_t>(fields[1]).value_or(0);
  if (quota == 0 || period == 0) return std::nullopt;
  return (quota + period - 1) / period;
}

std::vector<int> idlest_first(std::vector<int> cores, std::string_view before,
                              std::string_view after) {
  auto earlier = idle_ticks(before);
  auto later = idle_ticks(after);
  const auto idle = [&](int core) {
    const std::string name = fmt::format("cpu{}", core);
    return later[name] - earlier[name];
  };
  std::stable_sort(cores.begin(), cores.end(),
                   [&](int left, int right) { return idle(left) > idle(right); });
  return cores;
}

}  // namespace adarare::ensemble
