// The config snapshot: the settings under which each stretch of the log was written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libadarare/config/settings.h"

namespace adarare::audit {

constexpr int kSnapshotFormat = 1;

struct Epoch {
  uint64_t number = 1;
  uint64_t first_window = 1;
  bool fresh_model = true;  // else it goes on from the epoch before
  std::string version;
  std::string host;
  config::Settings settings{config::Scope::kController};
};

// Whether a resume under `now` can stay in the epoch `before`. Only values count, not their
// sources; nor does a seed that afl-fuzz supplied, which is new at every start.
bool continues_epoch(const Epoch& before, const Epoch& now);

// Both throw Error. A setting that an older release did not have reads as its default.
std::vector<Epoch> read_snapshot(const std::filesystem::path& path);
void write_snapshot(const std::filesystem::path& path, const std::vector<Epoch>& epochs);

}  // namespace adarare::audit
