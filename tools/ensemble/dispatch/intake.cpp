#include "tools/ensemble/dispatch/intake.h"

#include <algorithm>

#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {
namespace {

constexpr size_t kCandidatesAhead = 1024;
// A folder that was copied has new dates, which must not move campaign time by days.
constexpr int64_t kLongestUnloggedMs = 600'000;

}  // namespace

Intake::Intake(const std::filesystem::path& out, const std::vector<std::filesystem::path>& seeds,
               const Calendar& last_run, const Store& store, const TurnLog& turn_log,
               std::vector<store::Import> imports)
    : store_(store),
      turn_log_(turn_log),
      imports_(std::move(imports)),
      stored_(store.corpus().size()),
      resume_ms_(std::max({last_run.start_ms, store::read_clock(out), store.last_time_ms(),
                           turn_log.last_time_ms()})) {
  salvage(out, last_run);
  const Origin nobody{.time_ms = resume_ms_};
  for (const std::filesystem::path& seed : seeds) add(seed, Kind::kCorpus, nobody);
  for (const Store::Stray& stray : store.strays()) add(stray.file, stray.kind, nobody);
}

Batch& Intake::batch() {
  for (; next_stored_ < stored_ && batch_.waiting.size() < kCandidatesAhead; ++next_stored_) {
    const Store::Entry& entry = store_.corpus()[next_stored_];
    batch_.waiting.push_back({.file = store_.path_at(next_stored_),
                              .origin = {.time_ms = resume_ms_},
                              .round = turn_log_.round_of(entry.dispatch, entry.time_ms),
                              .is_stored = true});
  }
  if (next_stored_ < stored_) return batch_;
  for (store::Import& import : std::exchange(imports_, {})) {
    batch_.waiting.push_back(imported_candidate(std::move(import), resume_ms_, turn_log_.turns()));
  }
  return batch_;
}

void Intake::finish() const {
  for (const std::filesystem::path& folder : salvaged_) mark_collected(folder);
}

void Intake::salvage(const std::filesystem::path& out, const Calendar& last_run) {
  const int64_t known_ms = resume_ms_;
  for (const store::InstanceFolder& instance : store::list_instances(out)) {
    if (is_collected(instance.path)) continue;
    const auto add_all = [&](const std::vector<std::filesystem::path>& files, Kind kind) {
      for (const std::filesystem::path& file : files) {
        std::error_code unknown;
        if (file_size(file, unknown) == 0) continue;  // Its contents never reached the disk.
        const int64_t time_ms = std::min(last_run.time_of(file), known_ms + kLongestUnloggedMs);
        resume_ms_ = std::max(resume_ms_, time_ms);
        add(file, kind, {instance.engine, instance.path.filename(), 0, time_ms});
      }
    };
    const engines::Harvest harvest = engines::salvage(instance.path);
    add_all(harvest.crashes, Kind::kCrash);
    add_all(harvest.hangs, Kind::kHang);
    add_all(harvest.finds, Kind::kCorpus);
    salvaged_.push_back(instance.path);
  }
}

void Intake::add(const std::filesystem::path& file, Kind kind, const Origin& origin) {
  batch_.waiting.push_back({file, kind, origin, turn_log_.round_of(0, origin.time_ms)});
}

}  // namespace adarare::dispatch
