#include "libadarare/host/cmplog_swap.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace adarare::host {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code unreadable;
  return fs::equivalent(one, other, unreadable);
}

bool is_our_child(const fs::path& process) {
  const std::string parent = fmt::format("PPid:\t{}", getpid());
  std::ifstream status(process / "status");
  for (std::string line; std::getline(status, line);) {
    if (line == parent) return true;
  }
  return false;
}

int count_children_running(const fs::path& program) {
  int count = 0;
  std::error_code unreadable;
  for (fs::directory_iterator process("/proc", unreadable), end; process != end;
       process.increment(unreadable)) {
    if (is_same_file(process->path() / "exe", program) && is_our_child(process->path())) ++count;
  }
  return count;
}

}  // namespace

std::optional<std::string> detect_cmplog_swap(const Instance& instance) {
  if (!instance.target || !instance.cmplog || is_same_file(*instance.target, *instance.cmplog) ||
      count_children_running(*instance.cmplog) < 2) {
    return std::nullopt;
  }
  return fmt::format(
      "this afl-fuzz runs the CmpLog binary {} for every input, in place of {}. So the target's "
      "clones, program map and comparisons are lost. Leave out -c, use a patched afl-fuzz, or "
      "build the CmpLog binary with adarare-clang-lto and give it as the target too.",
      instance.cmplog->string(), instance.target->string());
}

}  // namespace adarare::host
