#include "libadarare/afl/import_reader.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

#include "libadarare/mutate/mutant.h"

namespace adarare::afl {

// The buffer has slack, because other mutators' post-processing may append in place.
ImportReader::ImportReader(const std::filesystem::path& list)
    : list_(open_file(list, O_RDONLY)), buffer_(mutate::kMaxInputSize + mutate::kTrailerRoom) {}

std::span<uint8_t> ImportReader::next(size_t max_size) noexcept {
  ++count_;
  std::array<char, PATH_MAX + 1> path{};
  if (pread(list_.get(), path.data(), PATH_MAX, offset_) <= 0) return {};
  offset_ += std::strlen(path.data()) + 1;

  const FileDescriptor file(open(path.data(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return {};
  const ssize_t size = read(file.get(), buffer_.data(), std::min(max_size, mutate::kMaxInputSize));
  return {buffer_.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace adarare::afl
