// A campaign at one moment, across all of its runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace adarare::dispatch {

struct EngineStatus {
  std::string name;
  int64_t busy_ms = 0;  // Includes the turns that are running.
  uint64_t turns = 0;
  uint64_t finds = 0;
  uint64_t edges = 0;  // that it was the first to cover
  uint64_t crashes = 0;
  size_t running = 0;
  size_t instances = 0;
  bool is_available = true;
  bool is_retired = false;
};

struct Status {
  int64_t time_ms = 0;
  std::optional<size_t> inputs_to_load;  // Set until the first turn.
  bool is_stopping = false;
  uint64_t turns = 0;
  uint64_t edges = 0;
  uint64_t corpus = 0;
  uint64_t crashes = 0;
  uint64_t hangs = 0;
  std::vector<EngineStatus> engines;
  std::string heading = "engine";  // A project has a row for each harness instead.
};

}  // namespace adarare::dispatch
