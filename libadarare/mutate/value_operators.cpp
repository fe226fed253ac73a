// Operators that change one binary value in place.
#include <array>

#include "libadarare/mutate/operators.h"

namespace adarare::mutate {
namespace {

// Lengths, counts and tags that a parser accepts tend to lie this close to the present one.
constexpr uint64_t kMaxDelta = 35;

// An integer of 2, 4 or 8 bytes in the mutant.
struct Word {
  uint8_t* bytes;
  size_t width;
  bool big_endian;

  uint64_t load() const {
    uint64_t value = 0;
    for (size_t i = 0; i < width; ++i) value = value << 8 | bytes[big_endian ? i : width - 1 - i];
    return value;
  }

  // Keeps the low bytes of a value that is too large.
  void store(uint64_t value) const {
    for (size_t i = 0; i < width; ++i) bytes[big_endian ? width - 1 - i : i] = value >> (8 * i);
  }
};

// The mutant must have two bytes.
Word pick_word(const Workbench& bench) {
  static constexpr std::array<uint8_t, 8> kWidths = {2, 2, 2, 2, 4, 4, 4, 8};
  size_t width = kWidths[bench.random.below(kWidths.size())];
  while (width > bench.mutant.size()) width /= 2;
  return {bench.mutant.at(bench.pick_offset(width)), width, bench.random.chance(0.5)};
}

uint8_t& pick_byte(const Workbench& bench) { return *bench.mutant.at(bench.pick_offset(1)); }

// Not zero, and negative (modulo 2^64) half of the time.
uint64_t pick_delta(Random& random, uint64_t largest) {
  const uint64_t magnitude = 1 + random.below(largest);
  return random.chance(0.5) ? magnitude : -magnitude;
}

// A value at which checks on an integer of `width` bytes tend to flip, or to be off by one.
uint64_t pick_boundary(Random& random, size_t width) {
  static constexpr std::array<uint16_t, 12> kCommonSizes = {0,   0,   1,   16,   32,   64,
                                                            100, 256, 512, 1000, 1024, 4096};
  static constexpr size_t kCommonByteSizes = 7;
  switch (random.below(8)) {
    case 0:
      return ~uint64_t{0};
    case 1:
    case 2:
    case 3:
      return kCommonSizes[random.below(width == 1 ? kCommonByteSizes : kCommonSizes.size())];
    case 4:  // Beside any power of two.
      return (uint64_t{1} << random.below(8 * width)) + random.below(3) - 1;
    case 5:  // The largest signed value, or the smallest.
      return (uint64_t{1} << (8 * width - 1)) - random.below(2);
    default: {  // At an end of the range of this type or a narrower one, or just beyond it.
      const size_t bits = 8 * (1 + random.below(width)) - random.below(2);
      const uint64_t end = (uint64_t{2} << (bits - 1)) - random.below(2);
      return random.chance(0.25) ? ~end : end;
    }
  }
}

}  // namespace

bool flip_bit(const Workbench& bench) {
  const uint8_t bit = 1 << bench.random.below(8);
  pick_byte(bench) ^= bit;
  return true;
}

bool invert_byte(const Workbench& bench) {
  pick_byte(bench) ^= 0xff;
  return true;
}

bool randomize_byte(const Workbench& bench) {
  pick_byte(bench) ^= 1 + bench.random.below(255);
  return true;
}

bool step_byte(const Workbench& bench) {
  pick_byte(bench) += pick_delta(bench.random, 1);
  return true;
}

bool add_to_byte(const Workbench& bench) {
  pick_byte(bench) += pick_delta(bench.random, kMaxDelta);
  return true;
}

bool add_to_word(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const Word word = pick_word(bench);
  word.store(word.load() + pick_delta(bench.random, kMaxDelta));
  return true;
}

bool set_boundary_byte(const Workbench& bench) {
  pick_byte(bench) = pick_boundary(bench.random, 1);
  return true;
}

bool set_boundary_word(const Workbench& bench) {
  if (bench.mutant.size() < 2) return false;
  const Word word = pick_word(bench);
  word.store(pick_boundary(bench.random, word.width));
  return true;
}

}  // namespace adarare::mutate
