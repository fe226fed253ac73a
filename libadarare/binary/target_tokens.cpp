#include "libadarare/binary/target_tokens.h"

#include <set>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/token_format.h"
#include "libadarare/support/error.h"

namespace adarare::binary {
namespace {

// Reads the section from front to back.
class TokenCursor {
 public:
  TokenCursor(std::string_view bytes, const std::filesystem::path& program)
      : bytes_(bytes), program_(program) {}

  bool at_end() const { return bytes_.empty(); }

  void require(bool intact) const {
    if (intact) return;
    throw Error("the section {} of {} is damaged. Build the program again.", kTokenSection,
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

 private:
  std::string_view bytes_;
  const std::filesystem::path& program_;
};

}  // namespace

std::vector<std::string> parse_target_tokens(std::string_view section,
                                             const std::filesystem::path& program) {
  std::set<std::string_view> tokens;
  // A linker joins sections of one name, so there may be several records.
  for (TokenCursor cursor(section, program); !cursor.at_end();) {
    cursor.require(cursor.take(kTokenMagic.size()) == kTokenMagic);
    const uint32_t format = cursor.take_number(4);
    cursor.require(format != 0);
    if (format > kTokenFormat) {
      throw Error(
          "the tokens in {} have format {}, and this AdaRare reads up to format {}. Upgrade "
          "AdaRare, or build the program again with this one.",
          program.string(), format, kTokenFormat);
    }
    for (uint32_t left = cursor.take_number(4); left > 0; --left) {
      const uint32_t length = cursor.take_number(1);
      cursor.require(length >= 1 && length <= kLongestToken);
      tokens.insert(cursor.take(length));
    }
  }
  return {tokens.begin(), tokens.end()};
}

std::vector<std::string> read_target_tokens(const std::filesystem::path& program) {
  return parse_target_tokens(read_elf_section(program, kTokenSection).value_or(""), program);
}

}  // namespace adarare::binary
