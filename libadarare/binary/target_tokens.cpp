#include "libadarare/binary/target_tokens.h"

#include <set>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/section_cursor.h"
#include "libadarare/binary/token_format.h"
#include "libadarare/support/error.h"

namespace adarare::binary {

std::vector<std::string> parse_target_tokens(std::string_view section,
                                             const std::filesystem::path& program) {
  std::set<std::string_view> tokens;
  // A linker joins sections of one name, so there may be several records.
  for (SectionCursor cursor(section, kTokenSection, program); !cursor.at_end();) {
    cursor.take_header(kTokenMagic, kTokenFormat, "the tokens in {} have");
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
