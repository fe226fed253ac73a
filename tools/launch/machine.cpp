#include "tools/launch/machine.h"

#include <optional>
#include <set>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::launch {
namespace {

namespace fs = std::filesystem;
using Reason = std::optional<std::string>;

// Empty if the file is hidden or gone, as those of /proc and /sys often are.
std::string kernel_text(const fs::path& file) {
  try {
    return std::string(trim(read_file(file, size_t{1} << 20)));
  } catch (const Error&) {
    return {};
  }
}

std::string status_field(std::string_view status, std::string_view name) {
  for (const std::string_view line : split_lines(status)) {
    const size_t colon = line.find(':');
    if (line.substr(0, colon) == name) return std::string(trim(line.substr(colon + 1)));
  }
  return {};
}

// From a list such as "0-3,8".
std::set<int> cores_in(std::string_view list) {
  std::set<int> cores;
  for (const std::string_view range : split(list, ',')) {
    const auto ends = split(range, '-');
    const auto first = parse_number<uint16_t>(ends.front());
    const auto last = parse_number<uint16_t>(ends.back());
    if (!first || !last) continue;
    for (int core = *first; core <= *last; ++core) cores.insert(core);
  }
  return cores;
}

// The cores that afl-fuzz sees as free: those with no user process bound to them alone.
std::set<int> free_cores(const fs::path& proc, std::set<int> cores) {
  std::error_code failure;
  for (fs::directory_iterator entry(proc, failure), end; entry != end; entry.increment(failure)) {
    if (!parse_number<int>(entry->path().filename().string())) continue;
    const std::string status = kernel_text(entry->path() / "status");
    const auto core = parse_number<int>(status_field(status, "Cpus_allowed_list"));
    if (core && !status_field(status, "VmSize").empty()) cores.erase(*core);
  }
  return cores;
}

Reason crash_handler_problem(const fs::path& root) {
  if (!kernel_text(root / "proc/sys/kernel/core_pattern").starts_with('|')) return std::nullopt;
  return "core_pattern sends crashes to a program, so a crash may be counted as a timeout";
}

Reason governor_problem(const fs::path& root) {
  const fs::path cpu = root / "sys/devices/system/cpu";
  std::string governor = kernel_text(cpu / "cpu0/cpufreq/scaling_governor");
  if (governor.empty()) governor = kernel_text(cpu / "cpufreq/policy0/scaling_governor");
  if (governor.empty() || governor == "performance") return std::nullopt;
  return fmt::format("the CPU governor is {}, not performance, so fuzzing may be slower", governor);
}

Reason binding_problem(const fs::path& root) {
  const std::set<int> online = cores_in(kernel_text(root / "sys/devices/system/cpu/online"));
  if (online.size() == 1) return std::nullopt;  // afl-fuzz does not try to bind.

  // Process 2 is the parent of the kernel's threads wherever all processes can be seen.
  if (status_field(kernel_text(root / "proc/2/status"), "Name") != "kthreadd") {
    return "other processes are hidden, as in a container, so all fuzzers would bind to one core";
  }
  const std::string allowed =
      status_field(kernel_text(root / "proc/self/status"), "Cpus_allowed_list");
  if (!allowed.empty() && cores_in(allowed).size() < online.size()) {
    return fmt::format("this process is limited to CPUs {}, which binding would ignore", allowed);
  }
  if (!online.empty() && free_cores(root / "proc", online).empty()) {
    return "every core already has a process bound to it, so this fuzzer will share one";
  }
  return std::nullopt;
}

}  // namespace

std::vector<Assumption> assumptions_for(const Machine& machine) {
  std::vector<Assumption> assumptions;
  const auto consider = [&](const std::string& variable, Reason (*problem)(const fs::path&)) {
    if (machine.user_set(variable)) return;
    if (const Reason reason = problem(machine.root)) assumptions.push_back({variable, *reason});
  };
  consider("AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", crash_handler_problem);
  consider("AFL_SKIP_CPUFREQ", governor_problem);
  if (!machine.user_chose_core && !machine.user_set("AFL_TRY_AFFINITY")) {
    consider("AFL_NO_AFFINITY", binding_problem);
  }
  return assumptions;
}

}  // namespace adarare::launch
