// The decision log: one row for each finished turn, in the order of finishing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libadarare/support/csv.h"
#include "tools/ensemble/scheduling/turn.h"

namespace adarare::store {

constexpr int64_t kUnavailable = -1;

struct TurnRecord {
  uint64_t turn = 0;  // from 1
  uint64_t worker = 0;
  std::string engine;
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  uint64_t edges = 0;  // the campaign's total
  double raw_reward = 0;
  scheduling::Outcome outcome;
  scheduling::Context context;
  std::vector<scheduling::Score> scores;  // one for each of the log's engines
  // At the decision: each engine's turns under way, or kUnavailable, and the turns finished.
  std::vector<int64_t> running;
  uint64_t finished = 0;
  uint64_t dispatch = 0;    // numbers the turns in the order of starting
  uint64_t imports = 0;     // inputs that the instance was handed
  uint64_t executions = 0;  // 0 for an engine that does not tell
  int64_t fuzzing_ms = 0;   // without starting, parking and evaluation
  int64_t unix_ms = 0;      // the date of end_ms
  std::string instance;     // its folder's name
};

// Reads a row at a time, also while the ensemble runs. Throws Error for a damaged log.
class DecisionReader {
 public:
  explicit DecisionReader(const std::filesystem::path& out);

  const std::vector<std::string>& engines() const { return engines_; }

  bool next(TurnRecord& record);

 private:
  CsvReader table_;
  std::vector<std::string> engines_;
  std::vector<size_t> cell_of_field_;
};

std::string decisions_header(const std::vector<std::string>& engines);

// Numbers are written so that they read back exactly.
std::string decisions_row(const TurnRecord& record);

}  // namespace adarare::store
