// Text as people save it, and numbers whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adarare {

// Drops ASCII white space from both ends.
std::string_view trim(std::string_view text);

std::string to_lower(std::string_view text);

// Every piece, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

// A text file's contents as UTF-8: drops a byte-order mark, and converts UTF-16 that has one.
std::string decode_text(std::string_view bytes);

// The lines without their ends (LF, CRLF or CR). The last line needs no end.
std::vector<std::string_view> split_lines(std::string_view text);

// The number that the whole of `text` spells, if it fits the type.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, value);
  if (status != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace adarare
