#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "libadarare/audit/row.h"

namespace adarare::audit {

// Both without the line's end. A number is written in the fewest digits that read back exactly.
std::string log_header(size_t most_columns = SIZE_MAX);
std::string log_line(const Row& row);

// Appends to a log that is absent, empty, or has today's header and ends with a whole line.
class LogWriter {
 public:
  explicit LogWriter(std::filesystem::path path) : path_(std::move(path)) {}

  // Writes the row whole or not at all. On failure it throws Error and holds the row back for the
  // next call, so that a full disk leaves no gap once there is room again.
  void append(const Row& row);

 private:
  std::filesystem::path path_;
  std::string held_back_;
};

}  // namespace adarare::audit
