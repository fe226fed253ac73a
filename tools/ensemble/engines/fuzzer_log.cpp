#include "tools/ensemble/engines/fuzzer_log.h"

#include <cctype>
#include <fstream>

#include "libadarare/support/display.h"
#include "libadarare/support/files.h"
#include "libadarare/support/lines.h"
#include "libadarare/support/text.h"

namespace adarare::engines {
namespace {

std::string without_control_codes(std::string_view line) {
  std::string plain;
  bool in_escape = false;
  for (const unsigned char c : line) {
    if (c == '\x1b' || in_escape) {
      in_escape = std::isalpha(c) == 0;
    } else if (std::iscntrl(c) == 0) {
      plain += c;
    }
  }
  return std::string(trim(plain));
}

bool reports_failure(std::string_view line) {
  return line.find("PROGRAM ABORT") != std::string::npos || line.find("ERROR") != std::string::npos;
}

}  // namespace

std::vector<std::string> FuzzerLog::new_lines() {
  std::vector<std::string> lines;
  std::ifstream file(path_, std::ios::binary);
  file.seekg(read_);
  for (std::string line;;) {
    const LineEnd end = read_line(file, line);
    if (end == LineEnd::kNoLine || end == LineEnd::kMissing) return lines;
    // Only the target prints lines past the limit, and nothing is looked for in those.
    if (end == LineEnd::kFound) lines.push_back(line);
    read_ += line.size() + (end == LineEnd::kFound ? 1 : 0);
  }
}

void FuzzerLog::limit_size() {
  constexpr uintmax_t kLargestLog = 4 << 20;
  std::error_code failure;
  if (std::filesystem::file_size(path_, failure) <= kLargestLog || failure) return;
  std::filesystem::resize_file(path_, 0, failure);
  if (!failure) read_ = 0;
}

std::string FuzzerLog::last_words() const {
  constexpr size_t kLongest = 200;
  const std::string tail = read_tail(path_, 8192);
  std::string best;
  for (const std::string_view raw : split(tail, '\n')) {
    const std::string line = without_control_codes(raw);
    if (!line.empty() && (reports_failure(line) || !reports_failure(best))) best = line;
  }
  return printable(best.substr(0, kLongest));
}

}  // namespace adarare::engines
