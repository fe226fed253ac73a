#include "libadarare/exec/single_run.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "libadarare/support/files.h"
#include "libadarare/support/process_table.h"
#include "libadarare/support/scratch_folder.h"

namespace adarare::exec {
namespace {

using RunClock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kPollInterval(500);

// The warden kills at once, which leaves no stack. So it only steps in this far past the limit.
constexpr uint64_t kWardensMarginMb = 512;

bool is_too_large(const ProcessTree& tree, uint64_t limit_mb) {
  return limit_mb != 0 && std::ranges::any_of(tree.processes(), [&](pid_t process) {
           const auto status = status_of(process);
           return status && status->resident_bytes >> 20 >= limit_mb;
         });
}

Ending await_ending(ProcessTree& tree, const Limits& limits, const std::filesystem::path& log,
                    const std::atomic<bool>& is_cancelled) {
  constexpr std::chrono::milliseconds kCheckInterval(50);
  constexpr uintmax_t kLargestOutput = 32 << 20;
  const auto deadline = RunClock::now() + std::chrono::milliseconds(limits.timeout_ms);
  auto next_check = RunClock::now() + kCheckInterval;
  for (; !tree.status(); std::this_thread::sleep_for(kPollInterval)) {
    if (is_cancelled) return Ending::kCancelled;
    if (RunClock::now() >= deadline) return Ending::kTimedOut;
    if (RunClock::now() < next_check) continue;
    if (is_too_large(tree, limits.memory_mb)) return Ending::kOutOfMemory;
    std::error_code unknown;
    if (file_size(log, unknown) > kLargestOutput) resize_file(log, 0, unknown);
    next_check = RunClock::now() + kCheckInterval;
  }
  return Ending::kEnded;
}

// Any earlier process is likely a script that waits for the last. One that is busy exits when it
// has given enough samples, and one that is blocked gives a single sample.
void sample_stack(ProcessTree& tree) {
  constexpr std::chrono::milliseconds kPatience(300);
  const std::vector<pid_t> processes = tree.processes();
  if (processes.empty()) return;
  kill(processes.back(), SIGPROF);
  const auto deadline = RunClock::now() + kPatience;
  while (!tree.status() && RunClock::now() < deadline) std::this_thread::sleep_for(kPollInterval);
}

}  // namespace

SingleRun run_once(const Target& target, const std::filesystem::path& input, Checks checks,
                   const std::atomic<bool>& is_cancelled) {
  const ScratchFolder scratch;
  const std::filesystem::path copy = target.input_path(
      scratch.path() / (target.input_name.empty() ? input.filename().native() : target.input_name));
  std::filesystem::copy_file(input, copy, std::filesystem::copy_options::overwrite_existing);
  permissions(copy, std::filesystem::perms::owner_write, std::filesystem::perm_options::add);
  Launch launch = target.single_run(copy, checks);
  launch.log = scratch.path() / ".output";
  if (launch.memory_limit_mb != 0) launch.memory_limit_mb += kWardensMarginMb;

  ProcessTree tree(launch);
  SingleRun run = {await_ending(tree, target.limits, launch.log, is_cancelled)};
  if (run.ending == Ending::kTimedOut || run.ending == Ending::kOutOfMemory) sample_stack(tree);
  if (run.ending == Ending::kEnded) run.status = tree.status().value_or(0);
  run.output = read_tail(launch.log, 1 << 20);
  return run;
}

}  // namespace adarare::exec
