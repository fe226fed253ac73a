// Times `adarare report` on a made-up log of 30 days, whose decisions the real controller makes.
// Usage: report_benchmark FOLDER [WINDOWS]. FOLDER must not exist, and is left for a look.

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>

#include "libadarare/audit/files.h"
#include "libadarare/audit/log_writer.h"
#include "libadarare/audit/snapshot.h"
#include "libadarare/support/error.h"
#include "libadarare/support/random.h"
#include "libadarare/support/text.h"
#include "tools/results/report/report.h"

namespace adarare {
namespace {

constexpr uint64_t kThirtyDays = 520'000;
constexpr uint64_t kWindowsPerRun = 150'000;

// Finds thin out, and the speed swings with the time of day.
control::Telemetry made_up_window(uint64_t number, Random& random) {
  const double age = static_cast<double>(number);
  const double speed = 3000 + 600 * std::sin(age / 2750) + 800 * random.uniform();
  const auto queued = static_cast<uint64_t>(400 * std::log(2 + age));
  return {.time_sec = 5 + random.uniform() / 100,
          .execs = static_cast<uint64_t>(5 * speed),
          .timeouts = random.below(5),
          .delta_bits = random.chance(100 / (100 + age)) ? 1 + random.below(30) : 0,
          .delta_rarity = 30 * random.uniform(),
          .cmp_progress = random.chance(0.01) ? 8 * random.uniform() : 0,
          .queued_paths = queued,
          .active_paths = queued - queued / 50,
          .favored_paths = queued / 6};
}

void write_campaign(const std::filesystem::path& folder, uint64_t windows) {
  if (!std::filesystem::create_directories(folder)) throw Error("{} exists", folder.string());
  const audit::Epoch epoch{.host = "stock"};
  audit::write_snapshot(folder / audit::kSnapshotFile, {epoch});
  control::Controller controller{control::Parameters(epoch.settings)};
  Random random(1);
  std::ofstream log(folder / audit::kLogFile);
  log << audit::log_header() << '\n';
  audit::Row row{.epoch = 1,
                 .ts_ms = 1'700'000'000'000,
                 .host = "stock",
                 .mode = "active",
                 .policy = "linucb"};
  for (row.window = 1; row.window <= windows; ++row.window) {
    row.telemetry = made_up_window(row.window, random);
    row.ts_ms += row.window % kWindowsPerRun == 0 ? 3'600'000 : 5005;
    row.edges += row.telemetry.delta_bits / 2;
    row.dict_prob = controller.knobs().token_percent;
    row.havoc_execs = row.telemetry.execs;
    row.havoc_steps = 8 * row.havoc_execs;
    row.decision = controller.close_window(row.telemetry, random.uniform());
    log << audit::log_line(row) << '\n';
  }
  if (!log.flush()) throw Error("cannot write the log in {}", folder.string());
}

void time_report(const std::filesystem::path& folder) {
  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  report::write_report({.folder = folder});
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  fmt::print("{:.2f} s ({:.2f} s of CPU), a page of {:.2f} MB\n", wall.count(),
             static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC,
             std::filesystem::file_size(folder / "report.html") / 1e6);
}

void run_benchmark(const std::filesystem::path& folder, uint64_t windows) {
  write_campaign(folder, windows);
  fmt::print("{} windows, a log of {:.0f} MB\n", windows,
             std::filesystem::file_size(folder / audit::kLogFile) / 1e6);
  time_report(folder);
}

}  // namespace
}  // namespace adarare

int main(int argc, char** argv) {
  try {
    const auto windows =
        argc == 3 ? adarare::parse_number<uint64_t>(argv[2]) : adarare::kThirtyDays;
    if (argc < 2 || argc > 3 || !windows) throw adarare::Error("give FOLDER [WINDOWS]");
    adarare::run_benchmark(argv[1], *windows);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "report_benchmark: %s\n", error.what());
    return 1;
  }
}
