// A running campaign writes three files through the Journal: the log, a row for each window
// (row.h); the config snapshot, with the settings of each stretch of the log (snapshot.h); and the
// checkpoint (checkpoint.h). replay.h recomputes the decisions from the first two, for the audit
// and for a resume, which recovery.h prepares.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "libadarare/audit/log_writer.h"
#include "libadarare/audit/recovery.h"

namespace adarare::audit {

class Journal {
 public:
  // Writes nothing yet. `now` gives this run's version, host and settings; it becomes a new epoch
  // unless it continues the last one, with its model. Without it, only checkpoints may be written.
  Journal(std::filesystem::path folder, uint64_t target, const Inheritance& earlier,
          std::optional<Epoch> now);

  // These three throw Error if they cannot write, and make up for it on a later call.
  void save_snapshot();
  // Fills in the row's window, epoch, host, mode and policy.
  void append(Row row);
  // `state` is that after the last row.
  void save_checkpoint(const std::optional<control::State>& state, Sections sections) const;

 private:
  std::filesystem::path folder_;
  uint64_t target_;
  uint64_t windows_;
  uint64_t epoch_;
  std::vector<Epoch> epochs_;
  bool snapshot_is_saved_ = true;
  LogWriter log_;
};

}  // namespace adarare::audit
