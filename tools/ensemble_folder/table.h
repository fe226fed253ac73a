// The folder's CSV files. No cell of theirs holds a separator or a quote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/support/files.h"

namespace adarare::ensemble_folder {

// Also reads a file that was saved with a byte-order mark, CRLF, quotes, or semicolons and decimal
// commas. An absent or empty file has no columns and no rows.
class TableReader {
 public:
  explicit TableReader(const std::filesystem::path& path);

  const std::vector<std::string>& columns() const { return columns_; }

  // Throws Error if there is no such column.
  size_t column(std::string_view name) const;

  // False at the end. A last line that lacks cells was cut short by a kill, and is ignored.
  bool next();

  // Whether the row is the last and has no line end, so that its last cell may be incomplete.
  bool may_be_cut() const { return file_.eof(); }

  // Each throws Error, naming the line and the column, if the cell holds something else.
  void read(size_t column, std::string& text) const;
  void read(size_t column, uint64_t& count) const;
  void read(size_t column, int64_t& number) const;
  void read(size_t column, double& number) const;
  [[noreturn]] void reject(size_t column) const;

 private:
  bool next_line();
  void split_cells();

  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  size_t line_number_ = 0;
  char separator_ = ',';
  std::vector<std::string> columns_;
  std::vector<std::string_view> cells_;
};

// Writes a table anew. The old file stays in place until publish(), so it can be copied row by row.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, std::string header);

  // After publish(), the row is in the file when this returns.
  void append(std::string row);
  void publish();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  FileDescriptor file_;
};

}  // namespace adarare::ensemble_folder
