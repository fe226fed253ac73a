// The checkpoint: what each part of the engine knew, as of the end of one window.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "libadarare/control/state.h"
#include "libadarare/support/archive.h"

namespace adarare::audit {

constexpr uint32_t kCheckpointFormat = 2;

struct SavedController {
  uint64_t window = 0;
  uint64_t epoch = 0;
  control::State state;

  bool operator==(const SavedController&) const = default;
  static auto fields(auto& self) { return std::tie(self.window, self.epoch, self.state); }
};

struct Checkpoint {
  uint64_t target = 0;  // a hash of the program, since a rebuilt one numbers its edges anew
  std::optional<SavedController> controller;
  Sections sections;  // all but the controller's
};

// Reads every format so far. Throws Error if the file is cut short, damaged, or from a newer
// release.
Checkpoint read_checkpoint(const std::filesystem::path& path);

// Replaces the file atomically and waits for the disk, or throws Error.
void write_checkpoint(const std::filesystem::path& path, Checkpoint checkpoint);

}  // namespace adarare::audit
