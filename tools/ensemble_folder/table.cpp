#include "tools/ensemble_folder/table.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::ensemble_folder {

TableReader::TableReader(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  if (!file_ && errno != ENOENT) {
    throw Error("cannot open {}: {}", path.string(), std::strerror(errno));
  }
  if (!next_line()) return;
  line_ = decode_text(line_);
  if (const size_t first = line_.find_first_of(",;\t"); first != std::string::npos) {
    separator_ = line_[first];
  }
  split_cells();
  columns_.assign(cells_.begin(), cells_.end());
}

size_t TableReader::column(std::string_view name) const {
  const auto found = std::find(columns_.begin(), columns_.end(), name);
  if (found != columns_.end()) return found - columns_.begin();
  throw Error(
      "{} lacks the column {}. Save it as UTF-8, with the whole header on a line of its own.",
      path_.string(), name);
}

bool TableReader::next() {
  if (!next_line()) return false;
  split_cells();
  if (cells_.size() == columns_.size()) return true;
  if (may_be_cut()) return false;
  throw Error("{}:{}: expected {} cells and found {}. Mend or delete that line.", path_.string(),
              line_number_, columns_.size(), cells_.size());
}

void TableReader::read(size_t column, std::string& text) const { text = cells_[column]; }

void TableReader::read(size_t column, uint64_t& count) const {
  const auto parsed = parse_number<uint64_t>(cells_[column]);
  if (!parsed) reject(column);
  count = *parsed;
}

void TableReader::read(size_t column, int64_t& number) const {
  const auto parsed = parse_number<int64_t>(cells_[column]);
  if (!parsed) reject(column);
  number = *parsed;
}

void TableReader::read(size_t column, double& number) const {
  auto parsed = parse_number<double>(cells_[column]);
  if (!parsed) {
    std::string cell(cells_[column]);
    std::replace(cell.begin(), cell.end(), ',', '.');
    parsed = parse_number<double>(cell);
  }
  if (!parsed || std::isnan(*parsed)) reject(column);
  number = *parsed;
}

void TableReader::reject(size_t column) const {
  throw Error("{}:{}: \"{:.40}\" is no value for {}. Mend or delete that line.", path_.string(),
              line_number_, cells_[column], columns_[column]);
}

bool TableReader::next_line() {
  while (std::getline(file_, line_)) {
    ++line_number_;
    const auto is_blank = [](char letter) { return std::strchr(",;\t\r ", letter) != nullptr; };
    if (!std::all_of(line_.begin(), line_.end(), is_blank)) return true;
  }
  if (file_.bad()) throw Error("cannot read {}", path_.string());
  return false;
}

void TableReader::split_cells() {
  cells_ = split(line_, separator_);
  for (std::string_view& cell : cells_) {
    cell = trim(cell);
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) {
      cell = cell.substr(1, cell.size() - 2);
    }
  }
}

TableWriter::TableWriter(const std::filesystem::path& path, std::string header)
    : path_(path),
      draft_(path.string() + ".new"),
      file_(open_file(draft_, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND)) {
  append(std::move(header));
}

void TableWriter::append(std::string row) {
  row += '\n';
  if (!write_all(file_, row)) {
    throw Error("cannot write {}: {}", path_.string(), std::strerror(errno));
  }
}

void TableWriter::publish() { std::filesystem::rename(draft_, path_); }

}  // namespace adarare::ensemble_folder
