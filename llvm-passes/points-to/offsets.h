// Sets of byte offsets into an object. The analysis never trusts the types in the IR, which opaque
// pointers have mostly removed: a field is an offset, and an array is a stride.

#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

namespace adarare::points_to {

// first, first + stride, ..., last. A periodic set has no end in either direction.
struct Offsets {
  static constexpr int32_t kEndless = std::numeric_limits<int32_t>::max();
  static constexpr int64_t kLargest = 1 << 30;  // Anything farther from zero is "anywhere".

  int32_t first = 0;
  int32_t last = 0;
  int32_t stride = 0;

  static Offsets anywhere() { return {0, kEndless, 1}; }

  static Offsets exact(int64_t offset) { return range(offset, offset, 0); }

  static Offsets periodic(int64_t member, int64_t stride) {
    if (stride <= 0 || stride > kLargest) return anywhere();
    const int64_t least = (member % stride + stride) % stride;
    return {static_cast<int32_t>(least), kEndless, static_cast<int32_t>(stride)};
  }

  // Requires first <= bound. The last member is the greatest that does not pass the bound.
  static Offsets range(int64_t first, int64_t bound, int64_t stride) {
    if (first < -kLargest || bound > kLargest) return periodic(first, stride);
    if (stride == 0 || bound - first < stride) {
      return {static_cast<int32_t>(first), static_cast<int32_t>(first), 0};
    }
    return {static_cast<int32_t>(first), static_cast<int32_t>(bound - (bound - first) % stride),
            static_cast<int32_t>(stride)};
  }

  bool is_exact() const { return stride == 0; }
  bool is_periodic() const { return last == kEndless; }
  bool is_zero() const { return first == 0 && is_exact(); }

  // The greatest number that divides every member.
  int32_t divisor() const { return std::gcd(first, stride); }

  bool overlaps(const Offsets& other) const {
    const bool apart = last < other.first || other.last < first;
    if (apart && !is_periodic() && !other.is_periodic()) return false;
    const int32_t step = std::gcd(stride, other.stride);
    return step == 0 || (int64_t{first} - other.first) % step == 0;
  }

  bool operator==(const Offsets&) const = default;
};

// Where a pointer at `from` is after it moves by `by`. A range stands for the elements of an array.
// A pointer into one may also be just past its end, which matters only once it moves back.
inline Offsets operator+(const Offsets& from, const Offsets& by) {
  const int64_t first = int64_t{from.first} + by.first;
  const int32_t stride = std::gcd(from.stride, by.stride);
  if (from.is_periodic() || by.is_periodic()) return Offsets::periodic(first, stride);
  const int64_t past_the_end = by.first < 0 ? from.stride : 0;
  return Offsets::range(first, past_the_end + from.last + by.last, stride);
}

// Every distance from a member of `from` to a member of `to`.
inline Offsets operator-(const Offsets& to, const Offsets& from) {
  const int32_t stride = std::gcd(to.stride, from.stride);
  if (to.is_periodic() || from.is_periodic()) {
    return Offsets::periodic(int64_t{to.first} - from.first, stride);
  }
  return Offsets::range(int64_t{to.first} - from.last, int64_t{to.last} - from.first, stride);
}

}  // namespace adarare::points_to
