#include "libadarare/stages/solver/experiments.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

namespace adarare::solver {
namespace {

// As much of the text as there is room for replaces `length` bytes, or as many as are left.
void put_text(mutate::Mutant& input, size_t offset, size_t length, std::string_view text) {
  length = std::min(length, input.size() - offset);
  text = text.substr(0, length + input.room());
  if (text.empty()) return;
  std::memcpy(input.replace(offset, length, text.size()), text.data(), text.size());
}

// In the place of the number that is there, or else over what is there, with a space to end it.
void put_probe(mutate::Mutant& input, size_t offset) {
  size_t digits = 0;
  while (offset + digits < input.size() && *input.at(offset + digits) >= '0' &&
         *input.at(offset + digits) <= '9') {
    ++digits;
  }
  constexpr std::string_view kProbe = binary::kNumberProbe;
  put_text(input, offset, digits > 0 ? digits : kProbe.size(), kProbe);
  if (digits == 0 && offset + kProbe.size() < input.size()) *input.at(offset + kProbe.size()) = ' ';
}

// The amount that a product must wrap around for. 0 if there is none.
int64_t divide_with_overflow(int64_t change, int64_t slope, unsigned width) {
  const int twos = std::countr_zero(static_cast<uint64_t>(slope));
  if (std::countr_zero(static_cast<uint64_t>(change)) < twos) return 0;
  // Newton's method: each round doubles the bits in which this is the inverse, from three.
  const auto odd = static_cast<uint64_t>(slope >> twos);
  uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return as_signed(static_cast<uint64_t>(change) * inverse, width) >> twos;
}

}  // namespace

Numeral::Numeral(const ComparisonSite& site, uint64_t value, Notation notation) {
  const auto write = [&](auto... number) {
    size_ = std::to_chars(digits_.begin(), digits_.end(), number...).ptr - digits_.data();
  };
  if (site.is_real && site.width == sizeof(float)) {
    write(static_cast<float>(exec::as_real(value, site.width)));
  } else if (site.is_real) {
    write(exec::as_real(value, site.width));
  } else if (notation == Notation::kDecimal) {
    write(as_signed(value, site.width));
  } else {
    write(value & UINT64_MAX >> (64 - 8 * site.width), notation == Notation::kOctal ? 8 : 16);
  }
  if (notation != Notation::kUpperHex || site.is_real) return;
  for (char& digit : digits_) digit = digit >= 'a' ? digit - 'a' + 'A' : digit;
}

bool add_at(mutate::Mutant& input, const LinearField& field, unsigned width, int64_t amount) {
  const bool downwards = field.order == ByteOrder::kBig;
  const size_t reach = downwards ? field.offset + 1 : input.size() - field.offset;
  bool carried = false;
  __int128_t carry = amount;
  for (size_t i = 0; i < std::min<size_t>(width, reach) && carry != 0; ++i) {
    uint8_t& byte = *input.at(downwards ? field.offset - i : field.offset + i);
    carry += byte;
    byte = static_cast<uint8_t>(carry);
    carry >>= 8;
    carried = carried || (carry != 0 && width > 1);
  }
  return carried;
}

int64_t amount_to_add(const LinearSolve& solve, const ComparisonSite& site,
                      const Comparison& seen) {
  const __int128_t change = site.kind == ComparisonKind::kSwitch
                                ? as_signed(site.cases[solve.case_index] - seen.left, site.width)
                                : change_to_turn(site, seen);
  const __int128_t amount = change / solve.field.slope;
  if (change % solve.field.slope == 0) return static_cast<int64_t>(amount);
  // A bound can be overshot, but equality cannot.
  const bool is_exact =
      site.kind == ComparisonKind::kSwitch || (site.kind == ComparisonKind::kEqual && !seen.holds);
  if (is_exact)
    return divide_with_overflow(static_cast<int64_t>(change), solve.field.slope, site.width);
  return static_cast<int64_t>(amount + ((change < 0) == (solve.field.slope < 0) ? 1 : -1));
}

void replace_operand(mutate::Mutant& input, const Replacement& change,
                     const ComparisonInstance& instance, const ComparisonSite& site) {
  if (!compares_bytes(site)) {
    const uint64_t step = change_to_turn(site, instance.before);
    const uint64_t wanted =
        operand(instance.before, change.found) + (change.found == Side::kLeft ? step : -step);
    put_text(input, change.offset, change.length, Numeral(site, wanted, change.notation).text());
    return;
  }
  if (instance.parses_number()) return put_probe(input, change.offset);
  std::string_view wanted = operand(instance.bytes, opposite(change.found));
  // A word that was cut out of a text has its terminator only in the program's copy.
  if (change.length > 0 && wanted.ends_with('\0')) wanted.remove_suffix(1);
  put_text(input, change.offset, change.length > 0 ? change.length : wanted.size(), wanted);
}

}  // namespace adarare::solver
