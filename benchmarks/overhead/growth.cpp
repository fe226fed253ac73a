// How the library's time and memory grow with the queue and the map. It plays a patched afl-fuzz,
// under the default profile, with a target that takes no time.
//
// Usage: growth_benchmark ENTRIES MAP_SIZE
//
// Each entry takes a block of the disk under TMPDIR until the end.
#include <fmt/core.h>

#include <chrono>
#include <fstream>

#include "benchmarks/peak_memory.h"
#include "libadarare/afl/startup.h"
#include "libadarare/audit/files.h"
#include "libadarare/learn/quantile.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

using exec::Clock;

constexpr size_t kEdgesInRun = 500;
constexpr size_t kTimedWindows = 100;
constexpr size_t kLargestMutant = 4096;

class PlayedFuzzer {
 public:
  PlayedFuzzer(const std::filesystem::path& folder, size_t map_size)
      : folder_(folder), map_(map_size), library_(1), session_(*library_.session) {
    session_.attach({ADARARE_HOOKS_VERSION, nullptr, [](void*, adarare_totals*) {}, [](void*) {}});
    std::filesystem::create_directory(folder_ / "queue");
    queue_last_run();
    first_entry_ = last_entry_;
  }

  // Makes one input, and reports a run of it that hits random edges. Returns the milliseconds that
  // the report took, if it closed a window.
  std::optional<double> run() {
    session_.queue_get(first_entry_.c_str());
    session_.fuzz_count(std::vector<uint8_t>(kLargestMutant));
    const exec::Input input = session_.fuzz({}, {}, kLargestMutant);
    session_.post_process(input.bytes, input);
    for (size_t& edge : edges_) map_[edge] = 0;
    for (size_t& edge : edges_) map_[edge = random_.below(map_.size())] = 1;
    std::error_code absent;
    const uintmax_t logged = file_size(folder_ / audit::kLogFile, absent);
    const Clock::time_point start = Clock::now();
    session_.patched().after_run({map_.data(), static_cast<uint32_t>(map_.size()), 0});
    const std::chrono::duration<double, std::milli> time = Clock::now() - start;
    if (file_size(folder_ / audit::kLogFile, absent) == logged) return std::nullopt;
    return time.count();
  }

  void queue_last_run() {
    last_entry_ = folder_ / "queue" / fmt::format("id:{:06}", entries_++);
    std::ofstream(last_entry_) << std::string(1 + random_.below(200), 'x') << entries_;
    session_.queue_new_entry(last_entry_.c_str());
  }

 private:
  std::filesystem::path folder_;
  std::vector<uint8_t> map_;
  std::array<size_t, kEdgesInRun> edges_{};
  Random random_{1};
  size_t entries_ = 0;
  std::filesystem::path first_entry_;
  std::filesystem::path last_entry_;
  Library library_;
  Session& session_;
};

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void measure(size_t entries, size_t map_size) {
  const ScratchFolder folder;
  setenv("__AFL_OUT_DIR", folder.path().c_str(), 1);
  setenv("AFL_BANDIT_WINDOW_MS", "50", 1);
  std::optional<PlayedFuzzer> fuzzer(std::in_place, folder.path(), map_size);
  for (size_t entry = 1; entry < entries; ++entry) {
    fuzzer->run();
    fuzzer->queue_last_run();
  }

  std::vector<double> closings;
  while (closings.size() < kTimedWindows) {
    if (const std::optional<double> time = fuzzer->run()) closings.push_back(*time);
  }
  const Clock::time_point start = Clock::now();
  fuzzer.reset();
  fmt::print(
      "{} entries, map of {}: a window closes in {:.2f} ms; the last checkpoint and exit take "
      "{:.0f} ms; peak memory {:.0f} MiB\n",
      entries, map_size, learn::quantile(closings, 0.5), 1000 * seconds_since(start), peak_mib());
}

}  // namespace
}  // namespace adarare::afl

int main(int argc, char** argv) {
  const auto size = [&](int index) {
    return argc == 3 ? adarare::parse_number<uint32_t>(argv[index]).value_or(0) : 0;
  };
  try {
    if (size(1) == 0 || size(2) == 0) throw adarare::Error("usage: {} ENTRIES MAP_SIZE", argv[0]);
    adarare::afl::measure(size(1), size(2));
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "%s\n", problem.what());
    return 1;
  }
}
