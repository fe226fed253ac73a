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
  template <typename Number = uint32_t>
  Number take_number(size_t width) {
    const std::string_view digits = take(width);
    Number number = 0;
    for (size_t i = 0; i < width; ++i) number |= Number{static_cast<uint8_t>(digits[i])} << 8 * i;
    return number;
  }

  // A record's magic and format. `subject` is such as "the tokens in {} have".
  void take_header(std::string_view magic, uint32_t newest, std::string_view subject) {
    require(take(magic.size()) == magic);
    const uint32_t format = take_number(4);
    require(format != 0);
    if (format <= newest) return;
    throw Error(
        "{} format {}, and this AdaRare reads up to format {}. Upgrade AdaRare, or build the "
        "program again with this one.",
        fmt::format(fmt::runtime(subject), program_.string()), format, newest);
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
