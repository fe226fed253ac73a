// `adarare replay`: runs any inputs on a target and its sanitized builds, and stores nothing.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/results/triage/subject.h"

namespace adarare::triage {

struct ReplayOptions {
  std::vector<std::filesystem::path> inputs;  // Files, and folders of them.
  Command target;
  std::filesystem::path input_file;  // As afl-fuzz's -f.
  RunOptions runs;
  bool is_strict = false;
  bool json = false;
};

// Prints what each input does. Returns whether any crashes or hangs.
bool replay_inputs(const ReplayOptions& options);

}  // namespace adarare::triage
