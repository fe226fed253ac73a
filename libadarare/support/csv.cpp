#include "libadarare/support/csv.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/lines.h"
#include "libadarare/support/text.h"

namespace adarare {
namespace {

std::string_view unquoted(std::string_view cell) {
  if (!cell.empty() && cell.front() > '"' && cell.back() > '"') return cell;
  cell = trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

size_t end_of_quoted_cell(std::string_view line, size_t start, char separator) {
  bool in_quotes = false;
  size_t end = start;
  for (; end < line.size() && (in_quotes || line[end] != separator); ++end) {
    if (line[end] == '"') in_quotes = !in_quotes;
  }
  return end;
}

}  // namespace

CsvReader::CsvReader(const std::filesystem::path& path, std::string_view usual_header)
    : path_(path), file_(path, std::ios::binary) {
  if (!file_ && errno != ENOENT) {
    throw Error("cannot open {}: {}", path.string(), std::strerror(errno));
  }
  if (!next_line()) return;
  if (line_.find('\0') != std::string::npos || line_.find('\r') < line_.size() - 1) {
    throw Error("{} is UTF-16, or ends its lines with CR alone. Save it as CSV in UTF-8.",
                path.string());
  }
  // Excel may start with a line that names the separator.
  if (decode_text(line_).starts_with("sep=")) next_line();
  std::string header = decode_text(line_);
  if (!usual_header.empty() && parse_number<double>(unquoted(split(header, ',')[0]))) {
    header = usual_header;
    file_.seekg(0);
  } else if (const size_t mark = header.find('#'); !usual_header.empty() && mark <= 1) {
    header.erase(mark, 1);
  }
  if (const size_t first = header.find_first_of(",;\t|"); first != std::string::npos) {
    separator_ = header[first];
  }
  split_cells(header);
  columns_.assign(cells_.begin(), cells_.end());
  cells_.clear();
}

size_t CsvReader::column(std::string_view name) const {
  const auto found = std::find(columns_.begin(), columns_.end(), name);
  if (found != columns_.end()) return found - columns_.begin();
  throw Error("{} has no column named {}. Its first line must be the whole header, as written.",
              path_.string(), name);
}

bool CsvReader::next() {
  if (!next_line()) return false;
  split_cells(line_);
  if (unterminated_ && (cells_.size() < columns_.size() || line_.ends_with(','))) return false;
  if (cells_.size() == columns_.size()) return true;
  throw BadRow("{}:{}: expected {} cells and found {}. Mend that line.", path_.string(),
               line_number_, columns_.size(), cells_.size());
}

bool CsvReader::next_of_any_width() {
  if (!next_line() || unterminated_) return false;
  split_cells(line_);
  cells_.resize(columns_.size());
  return true;
}

void CsvReader::skip_to_last(uint64_t bytes) {
  std::error_code absent;
  const uint64_t size = std::filesystem::file_size(path_, absent);
  if (!absent && size > bytes) skip_line(file_.seekg(size - bytes));
}

template <typename Integer>
Integer CsvReader::whole_number(size_t column) const {
  if (const auto exact = parse_number<Integer>(cells_[column])) return *exact;
  // A spreadsheet may write 1.8E+12, or 5.0. But 5.000 may as well be five thousand.
  const std::string_view cell = cells_[column];
  const bool may_be_grouped = cell.size() > 4 && cell.find_first_of(".,") == cell.size() - 4;
  double number = 0;
  read(column, number);
  if (may_be_grouped || number != std::trunc(number) || std::abs(number) > 0x1p53 ||
      number < static_cast<double>(std::numeric_limits<Integer>::min())) {
    reject(column);
  }
  return static_cast<Integer>(number);
}

void CsvReader::read(size_t column, uint64_t& count) const {
  count = whole_number<uint64_t>(column);
}

void CsvReader::read(size_t column, int64_t& number) const {
  number = whole_number<int64_t>(column);
}

void CsvReader::read(size_t column, double& number) const {
  auto parsed = parse_number<double>(cells_[column]);
  if (!parsed) {
    std::string with_point(cells_[column]);
    std::replace(with_point.begin(), with_point.end(), ',', '.');
    parsed = parse_number<double>(with_point);
  }
  if (!parsed || std::isnan(*parsed)) reject(column);
  number = *parsed;
}

void CsvReader::reject(size_t column) const {
  constexpr size_t kMostShown = 40;
  throw BadRow("{}:{}: \"{}\" is no value for {}. Mend that line.", path_.string(), line_number_,
               printable(cells_[column].substr(0, kMostShown)), columns_[column]);
}

bool CsvReader::next_line() {
  if (std::exchange(within_long_line_, false)) skip_line(file_);
  for (LineEnd end{}; (end = read_line(file_, line_)) != LineEnd::kNoLine;) {
    ++line_number_;
    unterminated_ = end == LineEnd::kMissing;
    if (end == LineEnd::kTooFar) {
      within_long_line_ = true;
      throw BadRow("{}:{}: the line is longer than the limit of {} MiB. Remove that line.",
                   path_.string(), line_number_, kMostLineBytes >> 20);
    }
    if (line_.find_first_not_of(",;\t\r ") != std::string::npos) return true;
  }
  if (file_.bad()) throw Error("cannot read {}", path_.string());
  return false;
}

void CsvReader::split_cells(std::string_view line) {
  cells_.clear();
  const bool has_quotes = line.find('"') != std::string_view::npos;
  for (size_t start = 0; start <= line.size();) {
    const size_t end = has_quotes ? end_of_quoted_cell(line, start, separator_)
                                  : std::min(line.find(separator_, start), line.size());
    cells_.push_back(unquoted(line.substr(start, end - start)));
    start = end + 1;
  }
}

}  // namespace adarare
