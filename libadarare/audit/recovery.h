// What a starting fuzzer takes over from the files that an earlier run left in its folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/audit/snapshot.h"
#include "libadarare/control/state.h"
#include "libadarare/support/archive.h"

namespace adarare::audit {

struct Inheritance {
  uint64_t last_window = 0;
  uint64_t last_epoch = 0;
  std::vector<Epoch> epochs;
  std::optional<control::State> state;  // nothing if the model has to start afresh
  Sections sections;
  bool target_has_changed = false;  // since the sections were written
  std::vector<std::string> warnings;
};

// For a resume. Starts from the checkpoint and replays the log's newer rows, or the whole log if
// there is no checkpoint. A file that cannot be used is set aside, never deleted, and the log is
// left fit to append to. `target` is the hash of the program.
Inheritance recover(const std::filesystem::path& folder, uint64_t target);

// For a fresh start: afl-fuzz clears only its own files from a used folder.
void discard_earlier_run(const std::filesystem::path& folder);

}  // namespace adarare::audit
