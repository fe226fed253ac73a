#include "libadarare/audit/log_writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iterator>
#include <tuple>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::audit {
namespace {

// About a day of rows at the default window.
constexpr size_t kMostHeldBack = 16 << 20;

std::string_view printable(control::Reason reason) {
  return control::kReasonNames.at(static_cast<size_t>(reason));
}

template <typename Value>
const Value& printable(const Value& value) {
  return value;
}

}  // namespace

std::string log_header(size_t most_columns) {
  std::string header;
  const Row any;
  for_each_column(any, [&, column = size_t{0}](std::string_view name, const auto&) mutable {
    if (column++ < most_columns) header.append(name) += ',';
  });
  header.pop_back();
  return header;
}

std::string log_line(const Row& row) {
  std::string line;
  size_t column = 0;
  for_each_column(row, [&](std::string_view, const auto& value) {
    if (column++ < kFirstColumns || row.has_stages) {
      fmt::format_to(std::back_inserter(line), "{}", printable(value));
    }
    line += ',';
  });
  line.pop_back();
  return line;
}

void LogWriter::append(const Row& row) {
  if (held_back_.size() < kMostHeldBack) held_back_ += log_line(row) + '\n';

  // Opened anew each time, so that a log that was moved away or deleted starts again.
  FileDescriptor file = open_file(path_, O_WRONLY | O_CREAT | O_APPEND);
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (!write_all(file, size > 0 ? held_back_ : log_header() + '\n' + held_back_)) {
    const int reason = errno;
    std::ignore = ftruncate(file.get(), size);
    throw Error("cannot write {}: {}", path_.string(), std::strerror(reason));
  }
  held_back_.clear();
  if (!file.close()) throw Error("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace adarare::audit
