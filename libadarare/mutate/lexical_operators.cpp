// Operators on the tokens and characters of text.
#include "libadarare/mutate/text_edit.h"

namespace adarare::mutate {
namespace {

Unit pick_own_token(const Workbench& bench) {
  return token_at(bench.mutant.bytes(), bench.pick_offset(1));
}

// An empty unit at either end of a token.
Unit pick_token_boundary(const Workbench& bench) {
  const Unit token = pick_own_token(bench);
  const size_t place = bench.random.chance(0.5) ? token.start : token.end;
  return {place, place};
}

// Mostly one that can stand where `old` does, if that is not empty.
Text pick_dictionary_token(const Workbench& bench, Text old) {
  Text token;
  for (int draws = bench.tokens.empty() ? 0 : 3; draws > 0; --draws) {
    token = bytes_in(bench.tokens[bench.random.below(bench.tokens.size())]);
    if (old.empty() || is_word_byte(token[0]) == is_word_byte(old[0])) break;
  }
  return token;
}

Text pick_written_token(const Workbench& bench, Text old) {
  const Text source = pick_source(bench);
  const size_t position = bench.random.below(source.size());
  const bool alike = !old.empty() && bench.random.chance(0.75);
  return (alike ? token_like(lexeme_of(old[0]), source, position) : token_at(source, position))
      .in(source);
}

// Mostly keeps the token from running into the words beside it.
bool write_token(const Workbench& bench, Unit old, Text token) {
  if (token.empty()) return false;
  const Text text = bench.mutant.bytes();
  const auto space_if = [&](bool would_merge) {
    return bytes_in(bench.random.chance(would_merge ? 0.85 : 0.03) ? " " : "");
  };
  const Text before =
      space_if(old.start > 0 && is_word_byte(text[old.start - 1]) && is_word_byte(token.front()));
  const Text after =
      space_if(old.end < text.size() && is_word_byte(text[old.end]) && is_word_byte(token.back()));
  return rewrite(bench.mutant, old, {before, token, after});
}

bool replace_token(const Workbench& bench, Text (*pick)(const Workbench&, Text)) {
  const Unit old = pick_own_token(bench);
  const Text old_token = old.in(bench.mutant.bytes());
  const Text token = pick(bench, old_token);
  return !old.empty() && !std::ranges::equal(token, old_token) && write_token(bench, old, token);
}

uint8_t pick_byte_of(Random& random, std::string_view bytes) {
  return bytes[random.below(bytes.size())];
}

// Beyond ASCII and never a surrogate. Parsers sort characters into ranges, which are densest low
// down, so each scale is as likely as the next.
uint32_t pick_code_point(Random& random) {
  static constexpr std::array<uint32_t, 16> kSpecial = {
      0x80,   0x85,   0xa0,   0x7ff,  0x800,  0x200d, 0x2028,  0x2029,
      0x3000, 0xd7ff, 0xe000, 0xfeff, 0xfffd, 0xffff, 0x10000, 0x10ffff};
  if (random.chance(0.2)) return kSpecial[random.below(kSpecial.size())];
  const uint32_t scale = 0x80 << random.below(random.chance(0.9) ? 10 : 13);
  const uint32_t point = scale + random.below(scale);
  return point >= 0xd800 && point < 0xe000 ? point - 0x800 : point;
}

// Inserts at a random place or overwrites there, without splitting a character.
bool write_character(const Workbench& bench, Text character) {
  const Text text = bench.mutant.bytes();
  const auto boundary_from = [&](size_t place) {
    const size_t last = std::min(text.size(), place + 3);
    while (place < last && (text[place] & 0xc0) == 0x80) ++place;
    return place;
  };
  const size_t start = boundary_from(bench.pick_offset(0));
  const bool overwrites = start < text.size() && bench.random.chance(0.5);
  return rewrite(bench.mutant, {start, overwrites ? boundary_from(start + 1) : start}, {character});
}

}  // namespace

bool replace_token_from_dictionary(const Workbench& bench) {
  return !bench.tokens.empty() && replace_token(bench, pick_dictionary_token);
}

bool replace_token_from_text(const Workbench& bench) {
  return replace_token(bench, pick_written_token);
}

bool insert_token_from_dictionary(const Workbench& bench) {
  const Text token = pick_dictionary_token(bench, {});
  return !token.empty() && write_token(bench, pick_token_boundary(bench), token);
}

bool insert_token_from_text(const Workbench& bench) {
  const Text token = pick_written_token(bench, {});
  return write_token(bench, pick_token_boundary(bench), token);
}

// One token or a few in a row, since an operator and its operand only go together.
bool erase_tokens(const Workbench& bench) {
  Unit run = pick_own_token(bench);
  while (!run.empty() && run.size() < kMaxUnitSize && bench.random.chance(0.4)) {
    run.end = std::max(run.end, token_at(bench.mutant.bytes(), run.end).end);
  }
  return rewrite(bench.mutant, run, {});
}

bool repeat_tokens(const Workbench& bench) {
  const Text text = bench.mutant.bytes();
  Unit run = pick_own_token(bench);
  if (!run.empty() && bench.random.chance(0.5)) {
    run.end = std::max(run.end, token_at(text, run.end).end);
  }
  return write_token(bench, {run.end, run.end}, run.in(text));
}

bool swap_tokens(const Workbench& bench) {
  constexpr size_t kFarthest = 32;
  const Text text = bench.mutant.bytes();
  const Unit first = pick_own_token(bench);
  if (first.empty()) return false;
  const size_t from = first.end + bench.random.below(std::min(kFarthest, text.size() - first.end));
  const Unit second = token_like(lexeme_of(text[first.start]), text, from);
  if (second.start < first.end) return false;
  return rewrite(bench.mutant, {first.start, second.end},
                 {second.in(text), Unit{first.end, second.start}.in(text), first.in(text)});
}

bool write_printable(const Workbench& bench) {
  const uint8_t byte = bench.random.chance(0.6)
                           ? pick_byte_of(bench.random, "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\r\n")
                           : ' ' + bench.random.below('~' - ' ' + 1);
  return write_character(bench, {&byte, 1});
}

bool write_escape(const Workbench& bench) {
  struct Form {
    std::string_view prefix;
    size_t digits;
  };
  static constexpr auto kForms = std::to_array<Form>(
      {{"\\x", 2}, {"\\u", 4}, {"\\u00", 2}, {"\\ud", 3}, {"\\U000", 5}, {"\\", 3}, {"%", 2}});
  std::array<uint8_t, 16> escape = {'\\'};
  if (bench.random.chance(0.5)) {
    escape[1] = pick_byte_of(bench.random, "\\\"'/\n01abcdefnrstvwBDSW");
    return write_character(bench, Text(escape).first(2));
  }
  const Form& form = kForms[bench.random.below(kForms.size())];
  const std::string_view digits = form.prefix == "\\" ? "01234567" : "0123456789abcdef";
  std::generate_n(std::copy(form.prefix.begin(), form.prefix.end(), escape.begin()), form.digits,
                  [&] { return pick_byte_of(bench.random, digits); });
  return write_character(bench, Text(escape).first(form.prefix.size() + form.digits));
}

bool write_utf8(const Workbench& bench) {
  uint32_t point = pick_code_point(bench.random);
  const size_t size = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  std::array<uint8_t, 4> bytes;
  for (size_t i = size - 1; i > 0; --i, point >>= 6) bytes[i] = 0x80 | (point & 0x3f);
  bytes[0] = 0xff00 >> size | point;
  return write_character(bench, Text(bytes).first(size));
}

}  // namespace adarare::mutate
