#include "tools/results/campaign/progress.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>

#include "libadarare/audit/files.h"
#include "libadarare/support/text.h"

namespace adarare::campaign {
namespace {

constexpr uint64_t kWholeFile = UINT64_MAX;
constexpr uint64_t kPlotTailBytes = 8 << 10;
constexpr uint64_t kLogTailBytes = 128 << 10;

// A resume into a folder without plot_data writes none. Later releases only add columns.
constexpr std::string_view kUsualPlotHeader =
    "relative_time,cycles_done,cur_item,corpus_count,pending_total,pending_favs,map_size,"
    "saved_crashes,saved_hangs,max_depth,execs_per_sec,total_execs,edges_found";

std::string_view bare_cell(std::string_view cell) {
  constexpr std::string_view kPadding = " \t\r\"#";
  cell.remove_prefix(std::min(cell.find_first_not_of(kPadding), cell.size()));
  return cell.substr(0, cell.find_last_not_of(kPadding) + 1);
}

// Only what also fits a count.
std::optional<double> cell_number(std::string_view cell) {
  std::string text(bare_cell(cell));
  std::replace(text.begin(), text.end(), ',', '.');
  const std::optional<double> number = parse_number<double>(text);
  return number && *number >= 0 && *number < 1e18 ? number : std::nullopt;
}

// Calls visit() with the named columns of each whole line among the file's last `tail_bytes`.
template <size_t Count, typename Visit>
void read_columns(const std::filesystem::path& path,
                  const std::array<std::string_view, Count>& names, uint64_t tail_bytes,
                  Visit visit) {
  std::error_code absent;
  const uint64_t size = std::filesystem::file_size(path, absent);
  if (absent) return;
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  line = decode_text(line);
  if (cell_number(line.substr(0, line.find(',')))) {
    line = kUsualPlotHeader;
    file.seekg(0);
  }

  const char separator = line.find(';') == std::string::npos ? ',' : ';';
  std::vector<std::string_view> cells = split(line, separator);
  std::transform(cells.begin(), cells.end(), cells.begin(), bare_cell);
  std::array<size_t, Count> columns{};
  for (size_t i = 0; i < Count; ++i) {
    columns[i] = std::find(cells.begin(), cells.end(), names[i]) - cells.begin();
    if (columns[i] == cells.size()) return;
  }

  if (size > tail_bytes) std::getline(file.seekg(size - tail_bytes), line);
  while (std::getline(file, line) && !file.eof()) {
    cells = split(line, separator);
    std::array<double, Count> values{};
    size_t read = 0;
    for (; read < Count && columns[read] < cells.size(); ++read) {
      const std::optional<double> number = cell_number(cells[columns[read]]);
      if (!number) break;
      values[read] = *number;
    }
    if (read == Count) visit(values);
  }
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
