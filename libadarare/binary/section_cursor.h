#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "libadarare/support/error.h"

namespace adarare::binary {

// Reads a section from front to back. Throws Error rather than read past its end.
class SectionCursor {
 public:
  SectionCursor(std::string_view bytes, std::string_view section,
                const std::filesystem::path& program)
      : bytes_(bytes), section_(section), program_(program) {}

  size_t left() const { return bytes_.size(); }
  bool at_end() const { return bytes_.empty(); }

  void require(bool intact) const {
    if (intact) return;
    throw Error("the section {} of {} is damaged. Build the program again.", section_,
                program_.string());
  }

  std::string_view take(size_t count) {
    require(count <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  // Little-endian.
  uint32_t take_number(size_t width) {
    const std::string_view digits = take(width);
    uint32_t number = 0;
    for (size_t i = 0; i < width; ++i) number |= uint32_t{static_cast<uint8_t>(digits[i])} << 8 * i;
    return number;
  }

  // Unsigned LEB128, of at most 32 bits.
  uint32_t take_varint() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = take_number(1);
      number |= (byte & 0x7f) << shift;
      require(shift < 32 && number <= UINT32_MAX);
      if (byte < 0x80) return static_cast<uint32_t>(number);
    }
  }

 private:
  std::string_view bytes_;
  std::string_view section_;
  const std::filesystem::path& program_;
};

}  // namespace adarare::binary
