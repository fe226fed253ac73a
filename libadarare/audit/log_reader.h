#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/audit/row.h"
#include "libadarare/support/error.h"

namespace adarare::audit {

// A line that cannot be read. The text names it and the column.
class BadRow : public Error {
 public:
  using Error::Error;
};

// Reads a log a row at a time. It finds the columns by name and ignores those that it does not
// know. It also reads a log that a spreadsheet saved: with a byte-order mark, CRLF, quotes, or
// semicolons and decimal commas.
class LogReader {
 public:
  // Throws Error if the file cannot be opened or lacks a column. An empty file has no rows.
  explicit LogReader(const std::filesystem::path& path);

  // False at the end; a last line that was cut short is ignored. Reading may go on after a BadRow.
  bool next(Row& row);

  // Whether all that was read so far is just as LogWriter leaves it, so that it may append.
  bool is_pristine() const { return pristine_; }

 private:
  bool next_line();
  void find_columns();
  void split_line();

  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  size_t line_number_ = 0;
  char separator_ = ',';
  std::vector<std::string_view> cells_;
  size_t cells_per_line_ = 0;
  std::vector<size_t> cell_of_column_;
  bool pristine_ = true;
};

}  // namespace adarare::audit
