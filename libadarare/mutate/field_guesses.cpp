#include "libadarare/mutate/field_guesses.h"

#include <algorithm>
#include <bit>

#include "libadarare/mutate/word.h"

namespace adarare::mutate {
namespace {

// Nearly every byte fits as a size, so single bytes are only worth trying where headers are.
constexpr size_t kByteFieldReach = 1024;

// A type tag, a checksum, or the other half of a 64-bit field.
constexpr int64_t kTagSize = 4;

// The integer of the same width and order as `like` at `position`, or 0 if it is not a plausible
// size. A position before the input has wrapped around, and so is beyond it.
uint32_t size_at(std::span<const uint8_t> input, size_t position, const SizeField& like) {
  if (position > input.size() || like.width > input.size() - position) return 0;
  const uint64_t value = load_word(&input[position], like.width, like.big_endian);
  return value <= input.size() ? value : 0;
}

// Whether another record, with a field like this one near its start, could follow at `end`.
bool record_follows(std::span<const uint8_t> input, size_t end, const SizeField& like) {
  return size_at(input, end, like) > 0 || size_at(input, end + 2, like) > 0 ||
         size_at(input, end + kTagSize, like) > 0;
}

}  // namespace

// An input is too short for a size to need more than four bytes.
FieldGuesses::FieldGuesses(std::span<const uint8_t> input, size_t low_byte, uint32_t growth) {
  const auto low = static_cast<uint32_t>(low_byte);
  for (const uint8_t width : {4, 2}) {
    guess_ranges(input, {low, width, false}, growth);
    if (low + 1 >= width) guess_ranges(input, {low + 1 - width, width, true}, growth);
  }
  if (low < kByteFieldReach) guess_ranges(input, {low, 1, false}, growth);
}

void FieldGuesses::guess_ranges(std::span<const uint8_t> input, SizeField field, uint32_t growth) {
  const uint32_t value = size_at(input, field.position, field);
  if (value == 0 || !field.can_hold(value + growth)) return;

  // High bits that are zero are unlikely by chance. Tiny values are mostly flags and counts, and
  // multiples of 256 a neighbour read out of step.
  const int spare_bits = 8 * field.width - static_cast<int>(std::bit_width(input.size()));
  const float surprise = 0.25F * std::max(spare_bits, 0);
  const bool aligned = field.width > 1 && field.position % field.width == 0;
  const float base = surprise + (aligned ? 1.5F : 0) + std::min<int>(std::bit_width(value), 5) -
                     (value % 256 == 0 ? 3 : 0) - 0.4F * std::bit_width(field.position + 16);

  const auto from = [&](int64_t start, float prior) {
    if (start < 0 || static_cast<size_t>(start) + value > input.size()) return;
    field.start = start;
    field.end = start + value;
    if (field.is_cut_by(field.end, field.end)) return;
    if (field.end == input.size()) {
      prior += 4;
    } else if (start > 0 && surprise > 0 && record_follows(input, field.end, field)) {
      prior += std::min(surprise, 2.0F);
    }
    offer({field, base + prior});
  };
  const int64_t position = field.position;
  from(position + field.width, 1.5);
  from(position, 0.5);
  if (field.width == 1) return;
  from(0, aligned ? 2.5 : 1);
  from(position + field.width + kTagSize, 0.5);
  from(position - kTagSize, -0.5);
  if (field.width < 4) return;
  // In a table of contents, a size follows the offset of what it measures.
  for (const size_t distance : {4, 8}) {
    if (const uint32_t offset = size_at(input, position - distance, field)) from(offset, 1);
  }
}

void FieldGuesses::offer(const FieldGuess& guess) {
  size_t slot = 0;
  while (slot < count_ && best_[slot].field.end != guess.field.end) ++slot;
  if (slot == count_ && count_ < kMost) {
    ++count_;
  } else {
    slot = std::min(slot, kMost - 1);
    if (best_[slot].promise >= guess.promise) return;
  }
  for (; slot > 0 && best_[slot - 1].promise < guess.promise; --slot) best_[slot] = best_[slot - 1];
  best_[slot] = guess;
}

}  // namespace adarare::mutate
