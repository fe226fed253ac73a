#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace adarare::mutate {

// AFL++'s default limit.
inline constexpr size_t kMaxInputSize = size_t{1} << 20;
// Room after an input, since other mutators' post-processing may append a trailer in place.
inline constexpr size_t kTrailerRoom = 4096;

// The input being mutated, in a buffer that is allocated once. Callers keep within size() and
// room(); nothing here checks.
class Mutant {
 public:
  Mutant() : buffer_(kLead + kMaxInputSize + kTrailerRoom) {}

  // Starts from as much of `input` as fits the limit, or from one zero byte if that is nothing.
  void reset(std::span<const uint8_t> input, size_t max_size) {
    limit_ = std::clamp<size_t>(max_size, 1, kMaxInputSize);
    size_ = std::clamp<size_t>(input.size(), 1, limit_);
    if (input.empty()) {
      *at(0) = 0;
    } else {
      std::memmove(at(0), input.data(), size_);
    }
  }

  size_t size() const { return size_; }
  size_t room() const { return limit_ - size_; }
  uint8_t* at(size_t offset) { return buffer_.data() + kLead + offset; }
  std::span<uint8_t> bytes() { return {at(0), size_}; }

  // Puts `new_length` bytes in the place of `old_length`, and returns them for the caller to fill.
  uint8_t* replace(size_t offset, size_t old_length, size_t new_length) {
    std::memmove(at(offset + new_length), at(offset + old_length), size_ - offset - old_length);
    size_ = size_ - old_length + new_length;
    return at(offset);
  }

  uint8_t* insert(size_t offset, size_t length) { return replace(offset, 0, length); }
  void erase(size_t offset, size_t length) { replace(offset, length, 0); }

 private:
  // Keeps the input off the start of a page, which is how an import is recognised.
  static constexpr size_t kLead = 8;

  std::vector<uint8_t> buffer_;
  size_t size_ = 0;
  size_t limit_ = 0;
};

}  // namespace adarare::mutate
