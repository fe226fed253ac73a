#include "libadarare/support/lines.h"

#include <array>
#include <limits>

namespace adarare {

LineEnd read_line(std::istream& file, std::string& line, char separator) {
  line.clear();
  std::array<char, 4096> piece;
  while (line.size() <= kMostLineBytes) {
    file.getline(piece.data(), piece.size(), separator);
    const auto count = static_cast<size_t>(file.gcount());
    if (file.good()) {
      line.append(piece.data(), count - 1);
      return LineEnd::kFound;
    }
    line.append(piece.data(), count);
    if (count == 0 || file.eof() || file.bad()) {
      return line.empty() || file.bad() ? LineEnd::kNoLine : LineEnd::kMissing;
    }
    file.clear();  // A full piece counts as a failure.
  }
  return LineEnd::kTooFar;
}

void skip_line(std::istream& file) {
  file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
}

}  // namespace adarare
