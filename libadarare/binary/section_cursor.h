#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "libadarare/binary/map_format.h"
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

  // A record's magic and format. `subject` is such as "the tokens in {} have". Returns the
  // format.
  uint32_t take_header(std::string_view magic, uint32_t newest, std::string_view subject) {
    require(take(magic.size()) == magic);
    const uint32_t format = take_number(4);
    require(format != 0);
    if (format <= newest) return format;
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

  uint32_t take_below(size_t limit) {
    const uint32_t number = take_varint();
    require(number < limit);
    return number;
  }

  // Whatever is counted takes at least a byte.
  uint32_t take_count() { return take_below(left()); }

  // Takes records with a checksum up to the end. The linker joins the sections of objects that were
  // instrumented in earlier links. Their ids overlap, so only one can be of use: the largest.
  std::string_view take_largest_body(std::string_view magic, uint32_t newest,
                                     std::string_view subject) {
    std::string_view largest;
    do {
      take_header(magic, newest, subject);
      const uint32_t checksum = take_number(4);
      const std::string_view body = take(take_number(4));
      require(map_checksum(body) == checksum);
      if (body.size() > largest.size()) largest = body;
    } while (!at_end());
    return largest;
  }

 private:
  std::string_view bytes_;
  std::string_view section_;
  const std::filesystem::path& program_;
};

}  // namespace adarare::binary
