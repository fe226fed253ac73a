// `adarare cmin`: merges corpora, and keeps few and small inputs that cover all that they do.
//
// sources.h lists the inputs, the smallest first. Each thread passes its share through a sieve.h,
// which keeps those that add to what that thread has seen. selection.h then chooses among these in
// a way that does not depend on the shares, and destination.h makes the folder appear.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "libadarare/support/process.h"

namespace adarare::cmin {

struct Options {
  std::filesystem::path out;
  std::vector<std::filesystem::path> sources;
  Command target;
  std::optional<size_t> jobs;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> memory_mb;
  bool edges_only = false;  // Else each class of an edge's hit counts is kept too.
  bool json = false;
};

// Throws Error, and leaves `out` as it was, if it fails or is interrupted.
void run(const Options& options);

}  // namespace adarare::cmin
