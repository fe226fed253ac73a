#include "libadarare/audit/log_reader.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "libadarare/audit/log_writer.h"
#include "libadarare/support/text.h"

namespace adarare::audit {
namespace {

template <typename Value>
bool store(const std::optional<Value>& parsed, Value& value) {
  if (parsed) value = *parsed;
  return parsed.has_value();
}

bool parse_cell(std::string_view cell, double& number) {
  if (store(parse_number<double>(cell), number)) return std::isfinite(number);
  std::string with_point(cell);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  return store(parse_number<double>(with_point), number) && std::isfinite(number);
}

bool parse_cell(std::string_view cell, uint64_t& count) {
  if (store(parse_number<uint64_t>(cell), count)) return true;
  // A spreadsheet may write 1.8E+12, or 5.0.
  double number = 0;
  if (!parse_cell(cell, number) || number < 0 || number >= 0x1p64) return false;
  count = static_cast<uint64_t>(number);
  return static_cast<double>(count) == number;
}

bool parse_cell(std::string_view cell, int& arm) {
  return store(parse_number<int>(cell), arm) && arm >= 0 && arm < control::kArms;
}

// The log's text cells are single words, which is why the writer never needs to quote one.
bool parse_cell(std::string_view cell, std::string& word) {
  word = cell;
  return !cell.empty() && cell.find_first_of(",\"") == std::string_view::npos;
}

bool parse_cell(std::string_view cell, control::Reason& reason) {
  const auto& names = control::kReasonNames;
  const auto* found = std::find(names.begin(), names.end(), cell);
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

LogReader::LogReader(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  if (!file_) throw Error("cannot open {}: {}", path.string(), std::strerror(errno));
  if (!next_line()) return;
  pristine_ = pristine_ && line_ == log_header();
  line_ = decode_text(line_);
  const size_t first_separator = line_.find_first_of(",;\t");
  if (first_separator != std::string::npos) separator_ = line_[first_separator];
  find_columns();
}

bool LogReader::next(Row& row) {
  if (!next_line()) return false;
  split_line();
  const bool was_pristine = std::exchange(pristine_, false);
  const bool cut_short = file_.eof() && (cells_.size() < cells_per_line_ || cells_.back().empty());
  if (cut_short) return false;
  if (cells_.size() != cells_per_line_) {
    throw BadRow("{}:{}: {} cells, but the header has {}", path_.string(), line_number_,
                 cells_.size(), cells_per_line_);
  }
  auto position = cell_of_column_.begin();
  for_each_column(row, [&](std::string_view name, auto& member) {
    const std::string_view cell = cells_[*position++];
    if (parse_cell(cell, member)) return;
    throw BadRow("{}:{}: cannot read \"{:.40}\" as {}", path_.string(), line_number_, cell, name);
  });
  if (const std::string_view name = impossible_column(row); !name.empty()) {
    throw BadRow("{}:{}: {} is out of range", path_.string(), line_number_, name);
  }
  pristine_ = was_pristine;
  return true;
}

bool LogReader::next_line() {
  while (std::getline(file_, line_)) {
    ++line_number_;
    if (file_.eof()) pristine_ = false;
    if (line_.find_first_not_of(",;\t\r ") != std::string::npos) return true;
  }
  if (file_.bad()) throw Error("cannot read {}", path_.string());
  return false;
}

void LogReader::find_columns() {
  split_line();
  cells_per_line_ = cells_.size();
  const Row any;
  for_each_column(any, [&](std::string_view name, const auto&) {
    const auto cell = std::find(cells_.begin(), cells_.end(), name);
    if (cell == cells_.end()) {
      throw Error("{} has no column named {}. Its first line must be the log's whole header.",
                  path_.string(), name);
    }
    cell_of_column_.push_back(cell - cells_.begin());
  });
}

void LogReader::split_line() {
  cells_.clear();
  const std::string_view line = line_;
  bool quoted = false;
  size_t start = 0;
  for (size_t end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') quoted = !quoted;
    if (end < line.size() && (line[end] != separator_ || quoted)) continue;
    std::string_view cell = trim(line.substr(start, end - start));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trim(cell.substr(1, cell.size() - 2));
    }
    cells_.push_back(cell);
    start = end + 1;
  }
}

}  // namespace adarare::audit
