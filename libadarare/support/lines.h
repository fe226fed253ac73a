// Reading a file a line at a time, in bounded memory. std::getline() would take in the whole of a
// damaged file that has no line end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>

namespace adarare {

inline constexpr size_t kMostLineBytes = size_t{4} << 20;

enum class LineEnd : uint8_t {
  kNoLine,   // The file is at its end, or cannot be read.
  kFound,    // The separator was read, and is not part of the line.
  kMissing,  // The file ends within the line.
  kTooFar,   // The line passes kMostLineBytes. Only its start was read.
};

LineEnd read_line(std::istream& file, std::string& line, char separator = '\n');

// Passes over the rest of a line of any length.
void skip_line(std::istream& file);

}  // namespace adarare
