#include "tools/results/campaign/progress.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "libadarare/audit/files.h"
#include "libadarare/support/csv.h"
#include "libadarare/support/files.h"

namespace adarare::campaign {
namespace {

constexpr uint64_t kWholeFile = UINT64_MAX;
constexpr uint64_t kPlotTailBytes = 8 << 10;
constexpr uint64_t kLogTailBytes = 128 << 10;

// A resume into a folder without plot_data writes none. Later releases only add columns.
constexpr std::string_view kUsualPlotHeader =
    "relative_time,cycles_done,cur_item,corpus_count,pending_total,pending_favs,map_size,"
    "saved_crashes,saved_hangs,max_depth,execs_per_sec,total_execs,edges_found";

// Calls visit() with the named columns of each sound line among the file's last `tail_bytes`. A
// file that cannot be read, or lacks a column, has no such lines.
template <size_t Count, typename Visit>
void read_columns(const std::filesystem::path& path,
                  const std::array<std::string_view, Count>& names, uint64_t tail_bytes,
                  Visit visit) try {
  if (!is_plain_file(path)) return;
  CsvReader table(path, kUsualPlotHeader);
  std::array<size_t, Count> columns{};
  for (size_t i = 0; i < Count; ++i) columns[i] = table.column(names[i]);
  table.skip_to_last(tail_bytes);
  while (table.next_of_any_width()) {
    std::array<double, Count> row{};
    try {
      for (size_t i = 0; i < Count; ++i) table.read(columns[i], row[i]);
    } catch (const BadRow&) {
      continue;
    }
    const auto fits_a_count = [](double number) { return number >= 0 && number < 1e18; };
    if (std::all_of(row.begin(), row.end(), fits_a_count)) visit(row);
  }
} catch (const Error&) {
  return;
}

uint64_t as_count(double number) { return static_cast<uint64_t>(number); }

void read_plot_rows(const Instance& instance, uint64_t tail_bytes,
                    const std::function<void(const PlotRow&)>& visit) {
  constexpr std::array<std::string_view, 4> kNames = {"relative_time", "total_execs", "edges_found",
                                                      "corpus_count"};
  read_columns(instance.folder / "plot_data", kNames, tail_bytes, [&](const auto& row) {
    visit({row[0], as_count(row[1]), as_count(row[2]), as_count(row[3])});
  });
}

}  // namespace

void read_plot_data(const Instance& instance, const std::function<void(const PlotRow&)>& visit) {
  read_plot_rows(instance, kWholeFile, visit);
}

std::vector<PlotRow> recent_plot_rows(const Instance& instance) {
  std::vector<PlotRow> rows;
  read_plot_rows(instance, kPlotTailBytes, [&](const PlotRow& row) { rows.push_back(row); });
  return rows;
}

std::vector<RecentWindow> recent_windows(const Instance& instance) {
  constexpr std::array<std::string_view, 9> kNames = {"window", "ts_ms",        "time_sec",
                                                      "execs",  "timeouts",     "delta_bits",
                                                      "edges",  "queued_paths", "next_arm"};
  std::vector<RecentWindow> windows;
  if (!controller_ran_last(instance)) return windows;
  read_columns(instance.folder / audit::kLogFile, kNames, kLogTailBytes, [&](const auto& row) {
    if (row[2] == 0 || row[8] > INT8_MAX) return;
    windows.push_back({as_count(row[0]), static_cast<int64_t>(row[1]), row[2], as_count(row[3]),
                       as_count(row[4]), as_count(row[5]), as_count(row[6]), as_count(row[7]),
                       static_cast<int>(row[8])});
  });
  return windows;
}

}  // namespace adarare::campaign
