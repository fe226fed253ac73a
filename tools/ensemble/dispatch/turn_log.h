// The finished turns of every run so far: the decision log, and the totals that follow from it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/ensemble/dispatch/decision_rules.h"
#include "tools/ensemble/scheduling/scheduler.h"
#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/table_writer.h"

namespace adarare::dispatch {

using store::TurnRecord;

struct EngineTotals {
  uint64_t turns = 0;
  uint64_t new_edges = 0;
  int64_t busy_ms = 0;
};

class TurnLog {
 public:
  // Takes up the log in `out`, and gives it columns for any of `engines` that are new. Throws Error
  // if it names an engine that is not among them.
  TurnLog(const std::filesystem::path& out, std::vector<std::string> engines);

  // A scheduler that has been told every turn in the log.
  scheduling::Scheduler restore(const scheduling::Options& options) const;

  // Numbers the turn, normalises its reward and logs it. Returns what its scheduler must be told.
  scheduling::Turn append(TurnRecord& record);

  // The round of an input from an earlier run: its turn, or else the last that had finished by
  // then.
  uint64_t round_of(uint64_t dispatch, int64_t time_ms) const;

  void close() { log_.close(); }

  uint64_t turns() const { return ends_ms_.size(); }
  int64_t last_time_ms() const { return ends_ms_.empty() ? 0 : ends_ms_.back(); }
  uint64_t last_dispatch() const { return last_dispatch_; }
  const EngineTotals& totals(size_t engine) const { return totals_[engine]; }

 private:
  size_t index_of(const std::string& engine) const;
  scheduling::Turn turn_for_scheduler(const TurnRecord& record) const;
  void enter(const TurnRecord& record);

  std::filesystem::path out_;
  std::vector<std::string> engines_;
  store::TableWriter log_;
  std::vector<EngineTotals> totals_;
  std::vector<int64_t> ends_ms_;
  std::unordered_map<uint64_t, uint64_t> round_of_dispatch_;
  uint64_t last_dispatch_ = 0;
  RewardScale scale_;
};

}  // namespace adarare::dispatch
