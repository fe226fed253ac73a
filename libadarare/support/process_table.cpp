#include "libadarare/support/process_table.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <unordered_map>

#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare {
namespace {

// Calls `visit(number, inode)` for each entry whose name is a number.
template <typename Visit>
void list_numbers(const std::string& path, Visit visit) {
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return;
  while (const dirent* entry = readdir(folder)) {
    if (const auto number = parse_number<pid_t>(entry->d_name)) visit(*number, entry->d_ino);
  }
  closedir(folder);
}

struct Lineage {
  ino_t inode;  // Tells apart the processes that have had one id.
  pid_t parent = 0;
  uint64_t start_ticks = 0;
};
using Lineages = std::unordered_map<pid_t, Lineage>;

// Not every kernel lists a process's children, and reading the status of thousands of processes is
// slow. A parent changes only by ending, so most answers carry over from the last look.
Lineages refreshed(const Lineages& before) {
  Lineages now;
  list_numbers("/proc", [&](pid_t process, ino_t inode) { now[process] = {inode}; });
  const auto unchanged = [&](pid_t process) {
    const auto old = before.find(process);
    const auto current = now.find(process);
    return old != before.end() && current != now.end() &&
           old->second.inode == current->second.inode;
  };
  for (auto& [process, lineage] : now) {
    if (unchanged(process) && unchanged(before.at(process).parent)) {
      lineage = before.at(process);
    } else if (const auto status = status_of(process)) {
      lineage = {lineage.inode, status->parent, status->start_ticks};
    }
  }
  return now;
}

}  // namespace

std::optional<ProcessStatus> status_of(pid_t process) {
  const std::string path = "/proc/" + std::to_string(process) + "/stat";
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> buffer{};
  const ssize_t size = file.is_open() ? read(file.get(), buffer.data(), buffer.size()) : 0;
  if (size <= 0) return std::nullopt;

  // The name, in brackets, may hold anything. proc(5) numbers the fields after it from 3.
  const std::string_view line(buffer.data(), size);
  const auto fields = split(trim(line.substr(line.rfind(')') + 1)), ' ');
  if (fields.size() < 22) return std::nullopt;
  const auto field = [&](size_t number) {
    return parse_number<uint64_t>(fields[number - 3]).value_or(0);
  };
  const uint64_t ticks = field(14) + field(15) + field(16) + field(17);
  return ProcessStatus{.parent = static_cast<pid_t>(field(4)),
                       .state = fields[0].front(),
                       .start_ticks = field(22),
                       .resident_bytes = field(24) * sysconf(_SC_PAGESIZE),
                       .cpu_time = std::chrono::milliseconds(ticks * 1000 / sysconf(_SC_CLK_TCK))};
}

std::vector<pid_t> descendants_of(pid_t root) {
  thread_local Lineages lineages;
  lineages = refreshed(lineages);
  std::unordered_multimap<pid_t, pid_t> children;
  for (const auto& [process, lineage] : lineages) {
    if (process != root) children.emplace(lineage.parent, process);
  }
  std::vector<pid_t> found = {root};
  for (size_t next = 0; next < found.size(); ++next) {
    const auto [first, last] = children.equal_range(found[next]);
    const size_t eldest = found.size();
    for (auto child = first; child != last; ++child) found.push_back(child->second);
    std::sort(found.begin() + eldest, found.end(), [](pid_t a, pid_t b) {
      return std::pair(lineages[a].start_ticks, a) < std::pair(lineages[b].start_ticks, b);
    });
  }
  found.erase(found.begin());
  return found;
}

void pin_process(pid_t process, int core) {
  std::vector<cpu_set_t> cores(core / CPU_SETSIZE + 1);
  const size_t size = cores.size() * sizeof(cpu_set_t);
  CPU_SET_S(core, size, cores.data());
  list_numbers("/proc/" + std::to_string(process) + "/task",
               [&](pid_t thread, ino_t) { sched_setaffinity(thread, size, cores.data()); });
}

}  // namespace adarare
