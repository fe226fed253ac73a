#include "libadarare/audit/recovery.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/audit/log_writer.h"
#include "libadarare/audit/replay.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::audit {
namespace {

namespace fs = std::filesystem;

void set_aside(const fs::path& file, std::string_view why, std::vector<std::string>& warnings) {
  fs::path kept;
  for (int number = 1; kept.empty() || fs::exists(kept); ++number) {
    kept = fmt::format("{}.aside.{}", file.string(), number);
  }
  fs::rename(file, kept);
  if (why.ends_with('.')) why.remove_suffix(1);
  warnings.push_back(fmt::format("{}. It is kept as {}.", why, kept.filename().string()));
}

// Nothing if the file is absent or had to be set aside.
template <typename Read>
auto read_or_set_aside(const fs::path& file, Read read, std::vector<std::string>& warnings)
    -> std::optional<decltype(read(file))> {
  if (!fs::exists(file)) return std::nullopt;
  try {
    return read(file);
  } catch (const Error& problem) {
    set_aside(file, problem.what(), warnings);
    return std::nullopt;
  }
}

// Visits the rows that can be read, and returns what was wrong with the first that could not. A
// last line without its end may have lost digits, so it counts only if a checkpoint came after it.
template <typename Visit>
std::string for_each_readable_row(LogReader& log, uint64_t checkpointed, Visit visit) {
  std::string first_problem;
  for (Row row;;) {
    try {
      if (!log.next(row)) return first_problem;
    } catch (const BadRow& problem) {
      if (first_problem.empty()) first_problem = problem.what();
      continue;
    }
    if (!log.may_be_cut() || row.window <= checkpointed) visit(row);
  }
}

void copy_readable_rows(const fs::path& path, uint64_t checkpointed, const fs::path& copy) {
  create_file(copy);
  std::ofstream out(copy, std::ios::binary);
  out << log_header() << '\n';
  LogReader log(path);
  for_each_readable_row(log, checkpointed, [&](const Row& row) { out << log_line(row) << '\n'; });
  out.close();
  if (!out) throw Error("cannot write {}", copy.string());
  sync_to_disk(copy);
}

// The full disk that tore a log may have no room for its copy either. With no `why`, the log is
// sound and only gains columns, so there is nothing to keep or to tell.
void rewrite_log(const fs::path& path, uint64_t checkpointed, const std::string& why,
                 std::vector<std::string>& warnings) {
  const fs::path draft = fmt::format("{}.new", path.string());
  try {
    copy_readable_rows(path, checkpointed, draft);
  } catch (const Error& problem) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    set_aside(path,
              fmt::format("{}{}A new log starts without its rows: {}", why, why.empty() ? "" : " ",
                          problem.what()),
              warnings);
    return;
  }
  if (!why.empty()) set_aside(path, why + " The readable rows go on in a new log", warnings);
  fs::rename(draft, path);
}

void replay_log(const fs::path& path, Replay& replay, Inheritance& found) {
  const auto open = [](const fs::path& file) { return LogReader(file); };
  std::optional<LogReader> log = read_or_set_aside(path, open, found.warnings);
  if (!log) return;
  const uint64_t checkpointed = found.last_window;
  std::string problem = for_each_readable_row(*log, checkpointed, [&](const Row& row) {
    if (row.window > checkpointed) replay.step(row);
    found.last_window = std::max(found.last_window, row.window);
    found.last_epoch = std::max(found.last_epoch, row.epoch);
  });
  if (log->is_pristine() && !log->lacks_columns()) return;
  if (!log->is_pristine() && problem.empty()) {
    problem = fmt::format("{} was cut short or edited.", path.string());
  }
  rewrite_log(path, checkpointed, problem, found.warnings);
}

}  // namespace

Inheritance recover(const fs::path& folder, uint64_t target) {
  Inheritance found;
  found.epochs = read_or_set_aside(folder / kSnapshotFile, read_snapshot, found.warnings)
                     .value_or(std::vector<Epoch>());
  auto checkpoint = read_or_set_aside(folder / kCheckpointFile, read_checkpoint, found.warnings);
  if (checkpoint) {
    found.sections = std::move(checkpoint->sections);
    found.target_has_changed = checkpoint->target != target;
  }
  if (found.target_has_changed) {
    found.warnings.emplace_back("The target has changed, so its coverage is measured anew.");
  }

  Replay replay(found.epochs);
  if (checkpoint && checkpoint->controller) {
    found.last_window = checkpoint->controller->window;
    found.last_epoch = checkpoint->controller->epoch;
    replay = Replay(found.epochs, *checkpoint->controller);
  }
  replay_log(folder / kLogFile, replay, found);
  replay.enter_remaining_epochs();

  for (const Epoch& epoch : found.epochs) {
    found.last_epoch = std::max(found.last_epoch, epoch.number);
    found.last_window = std::max(found.last_window + 1, epoch.first_window) - 1;
  }
  if (replay.state() != nullptr) {
    found.state = *replay.state();
  } else if (found.last_window > 0) {
    found.warnings.emplace_back(
        "The log or the config snapshot is incomplete, so the model starts afresh.");
  }
  return found;
}

void discard_earlier_run(const fs::path& folder) {
  for (const char* name :
       {kLogFile, kSnapshotFile, kCheckpointFile, kBatchTallyFile, kSanitizerTallyFile}) {
    fs::remove(folder / name);
  }
}

}  // namespace adarare::audit
