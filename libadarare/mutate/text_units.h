// The parts that most text formats share, found without a grammar. Each search looks at a bounded
// neighbourhood of one position, and gives an empty unit if there is none there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace adarare::mutate {

using Text = std::span<const uint8_t>;

// No unit is longer.
inline constexpr size_t kMaxUnitSize = 384;

enum class Lexeme : uint8_t { kWord, kNumber, kQuote, kPunctuation, kOpen, kClose, kSpace };

struct Unit {
  size_t start = 0;
  size_t end = 0;

  size_t size() const { return end - start; }
  bool empty() const { return start == end; }
  Text in(Text text) const { return text.subspan(start, size()); }
};

// Judges a sample of the bytes, and allows for the junk that fuzzing leaves in text.
bool looks_like_text(std::span<const uint8_t> input);

// What a token that starts with this byte is.
Lexeme lexeme_of(uint8_t byte);
inline bool is_word_byte(uint8_t byte) { return lexeme_of(byte) <= Lexeme::kNumber; }

// The word, number, run of punctuation or bracket at `position`, or after the spaces there. At
// either quote of a string, the whole string.
Unit token_at(Text text, size_t position);

// The first token of that kind from `position` on.
Unit token_like(Lexeme kind, Text text, size_t position);

// The balanced group, with its brackets, that the first bracket from `position` on opens or closes.
Unit group_at(Text text, size_t position);

// What lies around `position` between two separators, without them. With '\n' that is a line. With
// ';' it also ends at a semicolon, and with ',' at a comma too; these two keep brackets balanced.
Unit clause_at(Text text, size_t position, uint8_t separator);

inline bool is_separator(uint8_t byte) { return byte == '\n' || byte == ';' || byte == ','; }

}  // namespace adarare::mutate
