// What one run of a node says of itself. It writes a new one at each exchange, and removes the
// last. Only the commands that show results read them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/ensemble/share/folder.h"

namespace adarare::share {

// How the node runs a harness, which a replay must repeat, and what this run has done with it.
struct HarnessRecord {
  std::string name;
  std::string target;  // Paths are absolute.
  std::vector<std::string> arguments;
  std::string measured_target;
  uint64_t build = 0;  // hash_file() of that
  std::map<std::string, std::string> variables;
  int64_t timeout_ms = 0;
  uint64_t memory_mb = 0;

  uint64_t turns = 0;
  uint64_t executions = 0;
  int64_t fuzzing_ms = 0;
  uint64_t new_edges = 0;  // that its own turns found
  uint64_t edges = 0;      // imports included
};

struct Heartbeat {
  int format = 1;
  std::string version;  // of AdaRare
  std::string node;
  std::string host;
  std::string directory;  // where the command was given
  uint64_t workers = 0;
  int64_t period_ms = 0;
  int64_t run_ms = 0;
  int64_t unix_ms = 0;  // On the folder's clock.
  std::string ending;   // As an ensemble's, or "error". Empty while it runs, and after a kill.
  std::vector<HarnessRecord> harnesses;

  int64_t start_unix_ms() const { return unix_ms - run_ms; }
};

std::string heartbeat_text(const Heartbeat& heartbeat);

// Throws Error with a reason that can follow the file's name.
Heartbeat parse_heartbeat(std::string_view text);

// The latest sound one of each run, in the order in which the runs started.
std::vector<Heartbeat> read_heartbeats(Reader& reader);

}  // namespace adarare::share
