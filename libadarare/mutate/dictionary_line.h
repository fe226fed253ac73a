// One line of an AFL++ dictionary: `label@level[index] = "value"`, all optional but the value.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace adarare::mutate {

struct DictionaryLine {
  std::string token;           // Empty if the line gives none.
  std::string_view problem;    // What is wrong with the line and how to mend it, or empty.
  bool has_raw_bytes = false;  // The value has an unescaped control or non-ASCII byte.
};

// Gives the token that afl-fuzz takes from the line, except that raw bytes are kept: afl-fuzz
// drops them, which leaves a token that nobody meant. Lines above `level` give nothing.
DictionaryLine parse_dictionary_line(std::string_view line, uint64_t level);

}  // namespace adarare::mutate
