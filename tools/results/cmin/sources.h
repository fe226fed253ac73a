// The inputs of the folders that are to be merged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tools/results/campaign/campaign.h"

namespace adarare::cmin {

struct Input {
  std::string path;
  uint32_t size = 0;        // Of the part that is run.
  bool is_suspect = false;  // A campaign saved it as a crash or a hang.
};

struct Sources {
  std::vector<Input> inputs;  // By size and then by path. An input's place here is its rank.
  size_t empty = 0;           // These are not among the inputs, since no fuzzer has a use for them.
  size_t cut = 0;
  int64_t hang_ms = 0;                              // The longest timeout of any campaign.
  std::vector<std::shared_ptr<share::View>> views;  // These own a share folder's unpacked files.
};

// Of a project's folder it takes the harness that is `program`. Throws Error if a folder cannot be
// read, or a project has no such harness.
Sources list_sources(const std::vector<std::filesystem::path>& folders,
                     const std::filesystem::path& program, size_t max_len);

}  // namespace adarare::cmin
