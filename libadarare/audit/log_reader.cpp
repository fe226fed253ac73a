#include "libadarare/audit/log_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "libadarare/audit/log_writer.h"

namespace adarare::audit {
namespace {

// Each returns whether the value is one that the column can hold.

bool read_cell(const CsvReader& csv, size_t cell, uint64_t& count) {
  csv.read(cell, count);
  return true;
}

bool read_cell(const CsvReader& csv, size_t cell, double& number) {
  csv.read(cell, number);
  return std::isfinite(number);
}

bool read_cell(const CsvReader& csv, size_t cell, int& arm) {
  uint64_t id = 0;
  csv.read(cell, id);
  arm = static_cast<int>(id);
  return id < control::kArms;
}

// The log's text cells are single words, which is why the writer never needs to quote one.
bool read_cell(const CsvReader& csv, size_t cell, std::string& word) {
  csv.read(cell, word);
  return !word.empty() && word.find(',') == std::string::npos;
}

bool read_cell(const CsvReader& csv, size_t cell, control::Reason& reason) {
  const auto& names = control::kReasonNames;
  const auto* found = std::find(names.begin(), names.end(), csv.cell(cell));
  reason = static_cast<control::Reason>(found - names.begin());
  return found != names.end();
}

// The column of a value that no window can have measured, if there is one.
std::string_view impossible_column(const Row& row) {
  constexpr double kShortestWindowSec = 0.001;
  if (row.telemetry.time_sec < kShortestWindowSec) return "time_sec";
  if (row.telemetry.delta_rarity < 0) return "delta_rarity";
  if (row.telemetry.cmp_progress < 0) return "cmp_progress";
  if (row.decision.next.draw < 0 || row.decision.next.draw >= 1) return "draw";
  return {};
}

}  // namespace

LogReader::LogReader(const std::filesystem::path& path) : csv_(path) {
  if (csv_.columns().empty()) return;
  const auto has = [&](exec::Maker stage) {
    return std::ranges::count(csv_.columns(), kStageColumns[stage][0]) > 0;
  };
  lacks_columns_ = !has(exec::kPursuit);
  const size_t columns = !lacks_columns_   ? SIZE_MAX
                         : has(exec::kAfl) ? kColumnsUpToCalibration
                                           : kFirstColumns;
  pristine_ = csv_.line() == log_header(columns);
  const Row any;
  for_each_column(any, [&](std::string_view name, const auto&) {
    if (cell_of_column_.size() < columns) cell_of_column_.push_back(csv_.column(name));
  });
}

bool LogReader::next(Row& row) {
  const bool was_pristine = std::exchange(pristine_, false);
  const bool found = csv_.next();
  if (found) {
    row.has_stages = cell_of_column_.size() > kFirstColumns &&
                     !csv_.cell(cell_of_column_[kFirstColumns]).empty();
    size_t column = 0;
    for_each_column(row, [&](std::string_view, auto& member) {
      if (column >= (row.has_stages ? cell_of_column_.size() : kFirstColumns)) {
        member = {};
      } else if (const size_t cell = cell_of_column_[column]; !read_cell(csv_, cell, member)) {
        csv_.reject(cell);
      }
      ++column;
    });
    if (const auto name = impossible_column(row); !name.empty()) csv_.reject(csv_.column(name));
  }
  pristine_ = was_pristine;
  return found;
}

}  // namespace adarare::audit
