#pragma once

#include <filesystem>
#include <string>

#include "libadarare/support/files.h"

namespace adarare::store {

// Writes a table anew. The old file stays in place until publish(), so it can be copied row by row.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& path, std::string header);

  // After publish(), the row is in the file when this returns.
  void append(std::string row);
  // Waits for the disk, so that a power cut leaves the old table or the whole copy.
  void publish();
  void close();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  FileDescriptor file_;
};

}  // namespace adarare::store
