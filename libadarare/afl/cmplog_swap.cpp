#include "libadarare/afl/cmplog_swap.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "libadarare/support/process_table.h"

namespace adarare::afl {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code unreadable;
  return fs::equivalent(one, other, unreadable);
}

int count_children_running(const fs::path& program) {
  int count = 0;
  for (const pid_t process : descendants_of(getpid())) {
    const auto status = status_of(process);
    if (status && status->parent == getpid() &&
        is_same_file(fmt::format("/proc/{}/exe", process), program)) {
      ++count;
    }
  }
  return count;
}

}  // namespace

std::optional<std::string> detect_cmplog_swap(const Invocation& invocation) {
  if (!invocation.target || !invocation.cmplog ||
      is_same_file(*invocation.target, *invocation.cmplog) ||
      count_children_running(*invocation.cmplog) < 2) {
    return std::nullopt;
  }
  return fmt::format(
      "this afl-fuzz runs the CmpLog binary {} for every input, in place of {}. So the target's "
      "clones, program map and comparisons are lost. Leave out -c, use a patched afl-fuzz, or "
      "build the CmpLog binary with adarare-clang-lto and give it as the target too.",
      invocation.cmplog->string(), invocation.target->string());
}

}  // namespace adarare::afl
