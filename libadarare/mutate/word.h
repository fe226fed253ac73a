// Unsigned integers of 1 to 8 bytes, in either byte order.
#pragma once

#include <cstddef>
#include <cstdint>

namespace adarare::mutate {

inline uint64_t load_word(const uint8_t* bytes, size_t width, bool big_endian) {
  uint64_t value = 0;
  for (size_t i = 0; i < width; ++i) value = value << 8 | bytes[big_endian ? i : width - 1 - i];
  return value;
}

// Keeps the low bytes of a value that is too large.
inline void store_word(uint8_t* bytes, size_t width, bool big_endian, uint64_t value) {
  for (size_t i = 0; i < width; ++i) bytes[big_endian ? width - 1 - i : i] = value >> (8 * i);
}

}  // namespace adarare::mutate
