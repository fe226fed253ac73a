// Runs one input in a process of its own, and keeps what that prints.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>

#include "libadarare/exec/target.h"

namespace adarare::exec {

enum class Ending : uint8_t { kEnded, kTimedOut, kOutOfMemory, kCancelled };

struct SingleRun {
  Ending ending = Ending::kEnded;
  int status = 0;  // The wait status, if it ended by itself.
  // The last megabyte, since a report comes after whatever the target had to say. A run that passed
  // a limit was sent SIGPROF, so there it ends with samples of the stack.
  std::string output;
};

// Waits for the run, or until `is_cancelled`. Threads may call it at once, unless the target has an
// `input_file`. The target gets a copy of `input`, since it may change or delete its file. Throws
// std::filesystem::filesystem_error if the copy fails.
SingleRun run_once(const Target& target, const std::filesystem::path& input, Checks checks,
                   const std::atomic<bool>& is_cancelled);

}  // namespace adarare::exec
