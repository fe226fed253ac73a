#include "libadarare/mutate/dictionary_line.h"

#include <charconv>
#include <optional>

#include "libadarare/mutate/dictionary.h"
#include "libadarare/support/text.h"

namespace adarare::mutate {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLabelCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

// Removes the leading characters that are in `set`, and returns them.
std::string_view take_run(std::string_view& text, std::string_view set) {
  const std::string_view run = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(run.size());
  return run;
}

bool take_character(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// Removes what follows a backslash and returns the byte it stands for, if it is an escape.
std::optional<char> take_escape(std::string_view& text) {
  if (take_character(text, '\\')) return '\\';
  if (take_character(text, '"')) return '"';
  if (text.size() < 3 || text[0] != 'x') return std::nullopt;
  uint8_t byte = 0;
  if (std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr != text.data() + 3) {
    return std::nullopt;
  }
  text.remove_prefix(3);
  return static_cast<char>(byte);
}

DictionaryLine parse_value(std::string_view value) {
  if (value.empty()) return {.problem = "skipped: the value is empty; remove the line"};
  DictionaryLine parsed;
  while (!value.empty()) {
    if (!take_character(value, '\\')) {
      const auto byte = static_cast<uint8_t>(value.front());
      parsed.has_raw_bytes |= byte < ' ' || byte > 0x7f;
      parsed.token += value.front();
      value.remove_prefix(1);
    } else if (const auto byte = take_escape(value)) {
      parsed.token += *byte;
    } else {
      parsed.problem = R"(dropped a backslash that starts no escape; write \\, \" or \xNN)";
    }
  }
  static_assert(kMaxTokenSize == 128, "the message states the limit");
  if (parsed.token.size() > kMaxTokenSize) {
    parsed.token.clear();
    parsed.problem = "skipped: the token is longer than 128 bytes; shorten or split it";
  }
  return parsed;
}

}  // namespace

DictionaryLine parse_dictionary_line(std::string_view line, uint64_t level) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return {};
  if (!line.ends_with('"')) {
    return {.problem = R"(skipped: it does not end with a quote; write name="value", )"
                       "and put comments on lines of their own"};
  }
  line.remove_suffix(1);

  take_run(line, kLabelCharacters);
  if (take_character(line, '@')) {
    const std::string_view digits = take_run(line, kDigits);
    if (!digits.empty() && parse_number<uint64_t>(digits).value_or(UINT64_MAX) > level) return {};
  }
  if (take_character(line, '[')) {
    take_run(line, kDigits);
    take_character(line, ']');
  }
  take_run(line, "= \t\v\f\r");
  if (!take_character(line, '"')) {
    return {.problem = R"(skipped: no opening quote after the name; write name="value", )"
                       "with only letters, digits and _ in the name"};
  }
  return parse_value(line);
}

}  // namespace adarare::mutate
