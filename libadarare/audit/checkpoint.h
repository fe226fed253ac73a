// The checkpoint: the controller's state and the coverage seen, as of the end of one window.
#pragma once

#include <cstdint>
#include <filesystem>

#include "libadarare/control/state.h"
#include "libadarare/coverage/observer.h"

namespace adarare::audit {

constexpr uint32_t kCheckpointFormat = 1;

struct Checkpoint {
  uint64_t window = 0;
  uint64_t epoch = 0;
  uint64_t target = 0;  // a hash of the program, since a rebuilt one numbers its edges anew
  control::State state;
  coverage::SavedCoverage coverage;

  bool operator==(const Checkpoint&) const = default;
};

// Throws Error if the file is cut short, damaged, or from a newer release.
Checkpoint read_checkpoint(const std::filesystem::path& path);

// Replaces the file atomically, or throws Error.
void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

}  // namespace adarare::audit
