// What a run must evaluate before its first turn. None of it earns a reward.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "tools/ensemble/dispatch/calendar.h"
#include "tools/ensemble/dispatch/evaluator.h"
#include "tools/ensemble/dispatch/store.h"
#include "tools/ensemble/dispatch/turn_log.h"

namespace adarare::dispatch {

// In order: what the instances of a killed run had not handed in, the seeds, the store's strays,
// the corpus, whose coverage is measured again so that the target may have been rebuilt, and the
// imports from other machines.
class Intake {
 public:
  Intake(const std::filesystem::path& out, const std::vector<std::filesystem::path>& seeds,
         const Calendar& last_run, const Store& store, const TurnLog& turn_log,
         std::vector<store::Import> imports);

  // The latest campaign time that any earlier run is known to have reached.
  int64_t resume_ms() const { return resume_ms_; }

  // Tops the batch up a little at a time, because a corpus can be large.
  Batch& batch();

  size_t remaining() const {
    return batch_.waiting.size() + (stored_ - next_stored_) + imports_.size();
  }

  // Once every candidate has been evaluated.
  void finish() const;

 private:
  void salvage(const std::filesystem::path& out, const Calendar& last_run);
  void add(const std::filesystem::path& file, Kind kind, const Origin& origin);

  const Store& store_;
  const TurnLog& turn_log_;
  Batch batch_;
  std::vector<std::filesystem::path> salvaged_;
  std::vector<store::Import> imports_;
  size_t stored_;
  size_t next_stored_ = 0;
  int64_t resume_ms_;
};

}  // namespace adarare::dispatch
