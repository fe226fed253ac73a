#include "libadarare/mutate/text_units.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace adarare::mutate {
namespace {

// How far a search goes for the start of a unit, and a token to either side.
constexpr size_t kNearby = 96;

constexpr auto kLexemes = [] {
  std::array<Lexeme, 256> table{};
  const auto mark = [&](std::string_view bytes, Lexeme kind) {
    for (const char byte : bytes) table[byte] = kind;
  };
  std::fill_n(table.begin(), ' ' + 1, Lexeme::kSpace);
  mark("0123456789", Lexeme::kNumber);
  mark("\"'`", Lexeme::kQuote);
  mark("!#%&*+,-./:;<=>?@\\^|~", Lexeme::kPunctuation);
  mark("([{", Lexeme::kOpen);
  mark(")]}", Lexeme::kClose);
  return table;
}();

int nesting_of(uint8_t byte) {
  return (kLexemes[byte] == Lexeme::kOpen ? 1 : 0) - (kLexemes[byte] == Lexeme::kClose ? 1 : 0);
}

size_t back_by(size_t position, size_t distance) { return position - std::min(position, distance); }

template <typename Test>
std::optional<size_t> find_nearby(Text text, size_t position, Test test) {
  for (size_t i = position; i < std::min(text.size(), position + kNearby); ++i) {
    if (test(i)) return i;
  }
  return std::nullopt;
}

template <typename Test>
Unit run_around(Text text, size_t position, Test belongs) {
  Unit run{position, position + 1};
  while (run.start > back_by(position, kNearby) && belongs(run.start - 1)) --run.start;
  while (run.end < std::min(text.size(), position + kNearby) && belongs(run.end)) ++run.end;
  return run;
}

// Quotes pair up from the start of their line. An escaped or unpaired one is a token by itself.
Unit string_at(Text text, size_t position) {
  const auto is_quote = [&](size_t i) {
    return text[i] == text[position] && (i == 0 || text[i - 1] != '\\');
  };
  if (!is_quote(position)) return {position, position + 1};
  size_t previous = position;
  bool closes = false;
  for (size_t i = position; i > back_by(position, kNearby) && text[--i] != '\n';) {
    if (!is_quote(i)) continue;
    if (previous == position) previous = i;
    closes = !closes;
  }
  if (closes) return {previous, position + 1};
  const auto end =
      find_nearby(text, position + 1, [&](size_t i) { return is_quote(i) || text[i] == '\n'; });
  return {position, (end && is_quote(*end) ? *end : position) + 1};
}

// Whether the byte is part of a multi-byte UTF-8 character, as far as its neighbours show.
bool is_in_character(Text text, size_t position) {
  const auto continues = [&](size_t i) { return i < text.size() && (text[i] & 0xc0) == 0x80; };
  size_t lead = position;
  while (lead > back_by(position, 3) && continues(lead)) --lead;
  return text[lead] >= 0xc2 && text[lead] <= 0xf4 && continues(lead + 1);
}

}  // namespace

bool looks_like_text(std::span<const uint8_t> input) {
  constexpr size_t kSample = 128;
  // An odd stride does not fall in step with records of an even size.
  const size_t stride = input.size() / kSample | 1;
  size_t sampled = 0;
  size_t junk = 0;
  for (size_t i = 0; i < input.size(); i += stride, ++sampled) {
    const uint8_t byte = input[i];
    const bool printable = (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r');
    if (!printable && !is_in_character(input, i)) ++junk;
  }
  return sampled > 0 && 5 * junk <= sampled;
}

Lexeme lexeme_of(uint8_t byte) { return kLexemes[byte]; }

Unit token_at(Text text, size_t position) {
  const auto found =
      find_nearby(text, position, [&](size_t i) { return kLexemes[text[i]] != Lexeme::kSpace; });
  if (!found) return {};
  const auto in_word = [&](size_t i) {
    if (text[i] != '.') return is_word_byte(text[i]);
    return i > 0 && i + 1 < text.size() && kLexemes[text[i - 1]] == Lexeme::kNumber &&
           kLexemes[text[i + 1]] == Lexeme::kNumber;
  };
  const auto in_operator = [&](size_t i) {
    return kLexemes[text[i]] == Lexeme::kPunctuation && !is_separator(text[i]);
  };
  if (in_word(*found)) return run_around(text, *found, in_word);
  if (in_operator(*found)) return run_around(text, *found, in_operator);
  if (kLexemes[text[*found]] == Lexeme::kQuote) return string_at(text, *found);
  return {*found, *found + 1};
}

Unit token_like(Lexeme kind, Text text, size_t position) {
  const auto found = find_nearby(text, position, [&](size_t i) {
    return kLexemes[text[i]] == kind &&
           (kind > Lexeme::kNumber || i == 0 || !is_word_byte(text[i - 1]));
  });
  return found ? token_at(text, *found) : Unit{};
}

Unit group_at(Text text, size_t position) {
  const auto found =
      find_nearby(text, position, [&](size_t i) { return nesting_of(text[i]) != 0; });
  if (!found) return {};
  const int direction = nesting_of(text[*found]);
  int depth = 0;
  // Going back past 0 wraps around, which ends the loop too.
  for (size_t i = *found, left = kMaxUnitSize; i < text.size() && left > 0;
       i += direction, --left) {
    depth += nesting_of(text[i]);
    if (depth != 0) continue;
    const Unit group{std::min(i, *found), std::max(i, *found) + 1};
    const uint8_t open = text[group.start];
    return text[group.end - 1] == open + (open == '(' ? 1 : 2) ? group : Unit{};
  }
  return {};
}

Unit clause_at(Text text, size_t position, uint8_t separator) {
  if (position >= text.size()) return {};
  int depth = 0;
  const auto ends_at = [&](uint8_t byte, int direction) {
    if (separator == '\n') return byte == '\n';
    depth += direction * nesting_of(byte);
    return depth < 0 || (depth == 0 && (byte == '\n' || byte == ';' || byte == separator));
  };
  Unit clause{position, position};
  for (; clause.start > 0 && !ends_at(text[clause.start - 1], -1); --clause.start) {
    if (clause.size() == kMaxUnitSize) return {};
  }
  if (depth > 0) return {};
  depth = 0;
  for (; clause.end < text.size() && !ends_at(text[clause.end], 1); ++clause.end) {
    if (clause.size() == kMaxUnitSize) return {};
  }
  return depth > 0 ? Unit{} : clause;
}

}  // namespace adarare::mutate
