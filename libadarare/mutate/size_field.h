// Integers in an input that say how long a part of it is, or where a part begins.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace adarare::mutate {

inline constexpr size_t kMaxSizeFields = 32;

// It holds the length of the range [start, end). An offset is the length of a range from 0.
struct SizeField {
  uint32_t position = 0;
  uint8_t width = 0;  // 1 to 8 bytes
  bool big_endian = false;
  uint32_t start = 0;
  uint32_t end = 0;

  uint32_t length() const { return end - start; }
  bool can_hold(uint64_t value) const { return width >= 8 || value >> (8 * width) == 0; }

  // Whether [from, to) has some of the field's bytes or, being empty, lies between two of them.
  bool is_cut_by(size_t from, size_t to) const { return from < position + width && to > position; }

  bool operator==(const SizeField&) const = default;
};

// Follows fields through a series of edits. It writes their values only at the end, so a block that
// is copied on the way keeps sizes that are right for it, and an overwritten field is told by its
// bytes.
class FieldTracker {
 public:
  // Takes the first kMaxSizeFields, and ignores those that reach beyond the input.
  void start(std::span<const SizeField> fields, size_t input_size);
  void clear() { count_ = 0; }
  bool empty() const { return count_ == 0; }

  // `old_length` bytes at `offset` have become `new_length`. Drops the fields that this cuts.
  void replaced(size_t offset, size_t old_length, size_t new_length);

  // Writes each field that still has its first value and can hold its new one.
  void write(std::span<uint8_t> input) const;

 private:
  struct Tracked {
    SizeField field;
    uint32_t first_length = 0;
  };

  std::array<Tracked, kMaxSizeFields> tracked_;
  size_t count_ = 0;
};

}  // namespace adarare::mutate
