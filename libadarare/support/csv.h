#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/support/error.h"

namespace adarare {

// A line that cannot be read. The text names it and the column. Reading may go on after it.
class BadRow : public Error {
 public:
  using Error::Error;
};

// Reads a table with a header, a row at a time. It also reads one that a spreadsheet saved: with a
// byte-order mark, CRLF, quotes, tabs, or semicolons and decimal commas. No cell may hold a line
// break, and a line over the limit of lines.h is a BadRow. An absent or empty file has no columns
// and no rows.
class CsvReader {
 public:
  // `usual_header` is for afl-fuzz's plot_data, whose header is a comment, and may be missing.
  explicit CsvReader(const std::filesystem::path& path, std::string_view usual_header = {});

  const std::vector<std::string>& columns() const { return columns_; }

  // Throws Error if there is no such column.
  size_t column(std::string_view name) const;

  // False at the end. A last line that lacks cells was cut short by a kill, and is ignored.
  bool next();

  // Instead of next(), for a file that is being written, perhaps by several releases in turn: takes
  // only lines that have ended, ignores extra cells, and leaves missing ones empty.
  bool next_of_any_width();

  // Passes over all but the lines that start within the last `bytes`, without reading them. Errors
  // then give wrong line numbers.
  void skip_to_last(uint64_t bytes);

  // As it stands in the file, without its line feed. At first, the header.
  const std::string& line() const { return line_; }

  // Whether the last line read has no end, so that its last cell may be incomplete.
  bool may_be_cut() const { return unterminated_; }

  std::string_view cell(size_t column) const { return cells_[column]; }

  // Each throws BadRow if the cell holds something else.
  void read(size_t column, std::string& text) const { text = cells_[column]; }
  void read(size_t column, uint64_t& count) const;
  void read(size_t column, int64_t& number) const;
  void read(size_t column, double& number) const;
  [[noreturn]] void reject(size_t column) const;

 private:
  bool next_line();
  void split_cells(std::string_view line);
  template <typename Integer>
  Integer whole_number(size_t column) const;

  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  size_t line_number_ = 0;
  bool unterminated_ = false;
  bool within_long_line_ = false;
  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<std::string_view> cells_;
};

}  // namespace adarare
