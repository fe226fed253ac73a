#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace adarare::exec {

// System V shared memory that goes when its last user does, however they end: it is marked for
// removal at once, and Linux still lets other processes attach it.
class SharedSegment {
 public:
  explicit SharedSegment(size_t size);
  SharedSegment(const SharedSegment&) = delete;
  SharedSegment& operator=(const SharedSegment&) = delete;
  ~SharedSegment();

  int id() const { return id_; }
  std::span<uint8_t> bytes() const { return bytes_; }

 private:
  int id_;
  std::span<uint8_t> bytes_;
};

}  // namespace adarare::exec
