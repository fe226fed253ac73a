// Which integers in an input look like sizes or offsets, judged from its bytes alone.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "libadarare/mutate/size_field.h"

namespace adarare::mutate {

struct FieldGuess {
  SizeField field;
  float promise = 0;  // Only the order means something.
};

// The readings of an input in which one byte is the least significant of a field. They differ in
// width, byte order and where the range starts, yet one change to that byte tests them all.
class FieldGuesses {
 public:
  // Only fields that can hold `growth` more than they do.
  FieldGuesses(std::span<const uint8_t> input, size_t low_byte, uint32_t growth);

  // The most promising first, and no two with the same end.
  std::span<const FieldGuess> best() const { return {best_.data(), count_}; }

  static constexpr size_t kMost = 5;

 private:
  void guess_ranges(std::span<const uint8_t> input, SizeField field, uint32_t growth);
  void offer(const FieldGuess& guess);

  std::array<FieldGuess, kMost> best_;
  size_t count_ = 0;
};

}  // namespace adarare::mutate
