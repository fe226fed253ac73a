#pragma once

#include <filesystem>
#include <vector>

#include "libadarare/audit/row.h"
#include "libadarare/support/csv.h"

namespace adarare::audit {

// Reads a log a row at a time. It finds the columns by name, and ignores any others.
class LogReader {
 public:
  // Throws Error if the file cannot be opened or lacks a column.
  explicit LogReader(const std::filesystem::path& path);

  // As CsvReader::next.
  bool next(Row& row);

  bool may_be_cut() const { return csv_.may_be_cut(); }

  // Whether all that was read so far is just as the LogWriter of some release leaves it.
  bool is_pristine() const { return pristine_ && !csv_.may_be_cut(); }
  // Whether it was written before the latest columns were added.
  bool lacks_columns() const { return lacks_columns_; }

 private:
  CsvReader csv_;
  std::vector<size_t> cell_of_column_;
  bool lacks_columns_ = false;
  bool pristine_ = true;
};

}  // namespace adarare::audit
