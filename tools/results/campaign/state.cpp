#include "tools/results/campaign/state.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/audit/files.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/files.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/campaign/progress.h"

namespace adarare::campaign {
namespace {

// Files this close in time may belong to one exit, or to a copy that was made straight after it.
constexpr int64_t kLongestExitMs = 2000;

// afl-fuzz holds a lock on its folder for as long as it lives. The pid in fuzzer_stats proves
// nothing: it may have been reused, or belong to another container.
bool is_locked(const std::filesystem::path& folder) {
  const FileDescriptor file = open_file(folder, O_RDONLY | O_DIRECTORY);
  return flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// Compares the times of an instance's files with that of fuzzer_stats.
class StatsTime {
 public:
  StatsTime(const Instance& instance, int64_t last_update_sec) : folder_(instance.folder) {
    const std::optional<int64_t> modified = modified_ms(folder_ / "fuzzer_stats");
    if (modified && std::abs(*modified / 1000 - last_update_sec) <= 1) written_ms_ = modified;
  }

  // Never, in a copy of the folder that lost the times.
  bool is_followed_by(const char* name, int64_t least_ms) const {
    const std::optional<int64_t> modified = modified_ms(folder_ / name);
    return written_ms_ && modified && *modified >= *written_ms_ + least_ms;
  }

 private:
  std::filesystem::path folder_;
  std::optional<int64_t> written_ms_;
};

}  // namespace

// As it exits, afl-fuzz writes fuzzer_stats and a row of plot_data together, and then executes
// nothing more. At other times it writes them on separate timers, which coincide now and then.
State instance_state(const Instance& instance) {
  const afl::FuzzerStats stats(instance.folder);
  const std::optional<uint64_t> updated = stats.count("last_update");
  const std::vector<PlotRow> plot = recent_plot_rows(instance);
  const StatsTime written(instance, updated.value_or(0));
  // Each start writes cmdline at once, and fuzzer_stats only after the dry run.
  const auto in_dry_run = [&](int64_t margin_ms) {
    return updated ? written.is_followed_by("cmdline", margin_ms) : plot.empty();
  };
  if (is_locked(instance.folder)) return in_dry_run(1) ? State::kStarting : State::kRunning;

  if (!modified_ms(instance.folder / "plot_data")) return State::kStopped;
  if (in_dry_run(kLongestExitMs)) return State::kDead;
  if (!updated) return State::kStopped;
  if (written.is_followed_by("fastresume.bin", 0)) return State::kFinished;
  const bool wrote_both = !plot.empty() && plot.back().execs == stats.count("execs_done");
  const bool went_on = written.is_followed_by(".cur_input", kLongestExitMs) ||
                       written.is_followed_by(audit::kLogFile, kLongestExitMs) ||
                       written.is_followed_by(audit::kBatchTallyFile, kLongestExitMs);
  return wrote_both && !went_on ? State::kFinished : State::kDead;
}

}  // namespace adarare::campaign
