#include "libadarare/support/display.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare {
namespace {

// The length of the printable UTF-8 character that starts the text; 0 if there is none.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7f >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  // Two bytes start above the C1 controls; the others above what a shorter form could spell.
  constexpr std::array<uint32_t, 3> kLeast = {0xa0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeast[length - 2] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

std::string with_replaced(std::string_view text, char letter, std::string_view replacement) {
  std::string result;
  for (const char each : text) result += each == letter ? replacement : std::string_view(&each, 1);
  return result;
}

}  // namespace

std::string grouped_digits(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(uint64_t count, std::string_view noun, std::string_view plural) {
  return fmt::format("{} {}{}", grouped_digits(count), noun, count == 1 ? "" : plural);
}

std::string duration_text(double seconds) {
  struct Unit {
    uint64_t seconds;
    const char* name;
  };
  constexpr std::array<Unit, 4> kUnits = {{{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}}};
  const auto whole = static_cast<uint64_t>(std::clamp(seconds, 0.0, 1e18));
  for (size_t i = 0; i + 1 < kUnits.size(); ++i) {
    const auto& [unit, smaller] = std::pair(kUnits[i], kUnits[i + 1]);
    if (whole < unit.seconds) continue;
    const uint64_t rest = whole % unit.seconds / smaller.seconds;
    const std::string first = fmt::format("{} {}", whole / unit.seconds, unit.name);
    return rest == 0 ? first : fmt::format("{} {} {}", first, rest, smaller.name);
  }
  return fmt::format("{} s", whole);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = printable_length(text);
    result += length > 0 ? text.substr(0, length)
                         : fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+:,./-_";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  if (printable(word) == word) return "'" + with_replaced(word, '\'', R"('\'')") + "'";
  return "$'" + printable(with_replaced(with_replaced(word, '\\', R"(\\)"), '\'', R"(\')")) + "'";
}

std::string shell_arguments(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += ' ' + shell_word(word);
  return text;
}

void print_now(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the output: {}", std::strerror(errno));
  }
}

}  // namespace adarare
