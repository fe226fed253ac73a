#include "libadarare/afl/crash_relay.h"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "runtime/relay.h"

namespace adarare::afl {
namespace {

// No stage waits for such a run, and none is credited with it.
constexpr exec::Origin kRelayed = {.maker = exec::kCalibration, .kind = exec::Origin::kRepeat};

// For a crash that afl-fuzz has not counted.
void stop_if_first_crash_is_enough() {
  if (!get_variable("AFL_BENCH_UNTIL_CRASH").empty()) std::raise(SIGINT);
}

}  // namespace

CrashRelay::CrashRelay(std::filesystem::path folder, const corpus::Edges& edges,
                       bool may_disturb_afl)
    : folder_(std::move(folder)), edges_(edges), may_disturb_afl_(may_disturb_afl) {
  set_variable(ADARARE_RELAY_VARIABLE, std::to_string(segment_.id()));
}

void CrashRelay::start() {
  const FuzzerStats stats(folder_);
  campaign_start_ = exec::Clock::now() - std::chrono::seconds(stats.count("run_time").value_or(0));
  marked_entries_.resize(stats.count("total_edges").value_or(0));
}

// afl-fuzz refuses to resume beside a name that does not start like its own. It never counts as
// high as these.
void CrashRelay::save(std::string_view input, const std::string& label) {
  constexpr uint64_t kFirstId = 900'000;
  const std::filesystem::path file =
      folder_ / "crashes" /
      fmt::format("id:{},sig:{:02},time:{},{}", kFirstId + count_saved_crashes(folder_), SIGABRT,
                  (exec::Clock::now() - campaign_start_) / std::chrono::milliseconds(1), label);
  const std::filesystem::path draft = folder_ / ".adarare_crash";
  replace_file(draft, input);
  rename(draft, file);
  if (may_disturb_afl_) {
    waiting_.push_back({std::string(input), label, file});
  } else {
    stop_if_first_crash_is_enough();
  }
}

std::optional<exec::Input> CrashRelay::next(size_t max_size) {
  std::erase_if(waiting_, [&](const Crash& crash) { return crash.input.size() > max_size; });
  if (waiting_.empty()) return std::nullopt;
  running_ = std::move(waiting_.front());
  waiting_.pop_front();
  running_entry_ = unused_entry();
  files_before_ = count_saved_crashes(folder_);
  buffer_.reset(exec::as_bytes(running_->input), max_size);
  return exec::Input{buffer_.bytes(), kRelayed};
}

void CrashRelay::before_run(const exec::Origin& origin) {
  if (origin.maker != kRelayed.maker) settle();
  if (running_) order() = running_entry_ + 1;
}

void CrashRelay::settle() {
  if (!running_) return;
  order() = 0;
  const std::filesystem::path file = std::exchange(running_, std::nullopt)->file;
  if (count_saved_crashes(folder_) > files_before_) {
    std::filesystem::remove(file);
  } else {
    stop_if_first_crash_is_enough();
  }
}

uint32_t& CrashRelay::order() const {
  return *reinterpret_cast<uint32_t*>(segment_.bytes().data());
}

// afl-fuzz saves a crash only if its map has an entry that no earlier crash had. An entry that no
// input has hit is best, since it cannot make a real crash look old.
uint32_t CrashRelay::unused_entry() {
  for (const bool may_be_covered : {false, true}) {
    for (auto entry = static_cast<uint32_t>(marked_entries_.size()); entry-- > 0;) {
      if (marked_entries_[entry] || (!may_be_covered && edges_.is_covered(entry))) continue;
      marked_entries_[entry] = true;
      return entry;
    }
  }
  return 0;
}

}  // namespace adarare::afl
