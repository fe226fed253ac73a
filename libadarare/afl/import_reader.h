#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "libadarare/support/files.h"

namespace adarare::afl {

// Reads the files on the ensemble's list of imports, in order, without allocating.
class ImportReader {
 public:
  explicit ImportReader(const std::filesystem::path& list);

  // The next file's first `max_size` bytes, valid until the next call. Empty if it is unreadable.
  std::span<uint8_t> next(size_t max_size) noexcept;

  uint64_t count() const { return count_; }

 private:
  FileDescriptor list_;
  off_t offset_ = 0;
  uint64_t count_ = 0;
  std::vector<uint8_t> buffer_;
};

}  // namespace adarare::afl
