// Operators that write decimal numbers and dictionary tokens.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>

#include "libadarare/mutate/operators.h"

namespace adarare::mutate {
namespace {

// Bounds the cost of looking for a number in a large input that has none.
constexpr size_t kNumberSearchLength = 256;
constexpr size_t kMaxDigits = std::numeric_limits<uint64_t>::digits10;

bool is_ascii_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }

// Numbers wrap modulo 2^64 and are written as signed.
uint64_t pick_fresh_number(Random& random) {
  static constexpr std::array<uint8_t, 8> kTypeBits = {0, 7, 8, 15, 16, 31, 32, 63};
  const uint64_t magnitude = random.chance(0.5)
                                 ? (uint64_t{1} << kTypeBits[random.below(8)]) - random.below(2)
                                 : random.below(uint64_t{2} << random.below(20));
  return random.chance(0.25) ? -magnitude : magnitude;
}

uint64_t pick_related_number(Random& random, uint64_t number) {
  switch (random.below(8)) {
    case 0:
      return number + 1;
    case 1:
      return number - 1;
    case 2:
      return number * 2;
    case 3:
      return static_cast<int64_t>(number) / 2;
    case 4:
      return -number;
    case 5:
      return number + random.below(513) - 256;
    default:
      return pick_fresh_number(random);
  }
}

bool write_number(Mutant& mutant, size_t offset, size_t old_length, uint64_t number) {
  std::array<char, kMaxDigits + 1> text;
  const char* end = std::to_chars(text.begin(), text.end(), static_cast<int64_t>(number)).ptr;
  const size_t length = end - text.data();
  if (length > old_length + mutant.room()) return false;
  std::memcpy(mutant.replace(offset, old_length, length), text.data(), length);
  return true;
}

// Empty if there are no tokens.
std::string_view pick_token(const Workbench& bench) {
  return bench.tokens.empty() ? "" : bench.tokens[bench.random.below(bench.tokens.size())];
}

}  // namespace

bool change_number(const Workbench& bench) {
  const std::span<uint8_t> text = bench.mutant.bytes();
  size_t start = bench.pick_offset(1);
  for (size_t left = std::min(text.size(), kNumberSearchLength); !is_ascii_digit(text[start]);) {
    if (--left == 0) return false;
    if (++start == text.size()) start = 0;
  }
  size_t end = start + 1;
  while (end - start < kMaxDigits && start > 0 && is_ascii_digit(text[start - 1])) --start;
  while (end - start < kMaxDigits && end < text.size() && is_ascii_digit(text[end])) ++end;

  uint64_t number = 0;
  for (size_t i = start; i < end; ++i) number = number * 10 + (text[i] - '0');
  if (start > 0 && text[start - 1] == '-') {
    --start;
    number = -number;
  }
  return write_number(bench.mutant, start, end - start, pick_related_number(bench.random, number));
}

bool insert_number(const Workbench& bench) {
  const uint64_t number = pick_fresh_number(bench.random);
  return write_number(bench.mutant, bench.pick_offset(0), 0, number);
}

bool insert_token(const Workbench& bench) {
  const std::string_view token = pick_token(bench);
  if (token.empty() || token.size() > bench.mutant.room()) return false;
  std::memcpy(bench.mutant.insert(bench.pick_offset(0), token.size()), token.data(), token.size());
  return true;
}

bool overwrite_with_token(const Workbench& bench) {
  Mutant& mutant = bench.mutant;
  const std::string_view token = pick_token(bench);
  if (token.empty() || token.size() > mutant.size() + mutant.room()) return false;
  if (token.size() > mutant.size()) mutant.insert(mutant.size(), token.size() - mutant.size());
  std::memcpy(mutant.at(bench.pick_offset(token.size())), token.data(), token.size());
  return true;
}

}  // namespace adarare::mutate
