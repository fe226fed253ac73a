#include "libadarare/audit/journal.h"

#include <utility>

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/support/files.h"

namespace adarare::audit {

Journal::Journal(std::filesystem::path folder, uint64_t target, const Inheritance& earlier,
                 std::optional<Epoch> now)
    : folder_(std::move(folder)),
      target_(target),
      windows_(earlier.last_window),
      epoch_(earlier.last_epoch),
      epochs_(earlier.epochs),
      log_(folder_ / kLogFile) {
  if (!now) return;
  if (!earlier.state || epochs_.empty() || !continues_epoch(epochs_.back(), *now)) {
    now->number = earlier.last_epoch + 1;
    now->first_window = windows_ + 1;
    now->fresh_model = !earlier.state;
    epochs_.push_back(std::move(*now));
    snapshot_is_saved_ = false;
  }
  epoch_ = epochs_.back().number;
}

void Journal::save_snapshot() {
  if (!snapshot_is_saved_) write_snapshot(folder_ / kSnapshotFile, epochs_);
  snapshot_is_saved_ = true;
}

void Journal::append(Row row) {
  const Epoch& epoch = epochs_.back();
  row.window = ++windows_;
  row.epoch = epoch.number;
  row.host = epoch.host;
  row.mode = epoch.settings.text("AFL_ADARARE_MODE");
  row.policy = epoch.settings.text("AFL_ADARARE_POLICY");
  log_.append(row);
  save_snapshot();
}

void Journal::save_checkpoint(const std::optional<control::State>& state, Sections sections) const {
  // After a power cut, a checkpoint that was ahead of the log would leave a gap in it.
  if (is_plain_file(folder_ / kLogFile)) sync_to_disk(folder_ / kLogFile);
  Checkpoint checkpoint = {.target = target_, .sections = std::move(sections)};
  if (state) checkpoint.controller = {windows_, epoch_, *state};
  write_checkpoint(folder_ / kCheckpointFile, std::move(checkpoint));
}

}  // namespace adarare::audit
