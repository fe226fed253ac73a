// Finds the non-zero bytes of a map, a cache line at a time, with the widest vectors that the CPU
// has.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define ADARARE_SCAN_NEON
#include <arm_neon.h>
#endif

namespace adarare::exec {

inline constexpr size_t kLineSize = 64;

// Bit i of `hits` is set if the byte at start + i is not zero.
struct HitLine {
  size_t start;
  uint64_t hits;
};

// `find` looks at `size` bytes, which are whole lines at any alignment. It lists the lines with a
// hit in `found`, which has room for every line, and returns their number.
struct Scanner {
  std::string_view name;
  size_t (*find)(const uint8_t* bytes, size_t size, HitLine* found);
};

inline size_t find_hit_lines_portably(const uint8_t* bytes, size_t size, HitLine* found) {
  constexpr uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  constexpr uint64_t kGatherBytes = 0x0102040810204080;
  size_t count = 0;
  for (size_t start = 0; start < size; start += kLineSize) {
    const auto word_at = [&](size_t index) {
      uint64_t word = 0;
      std::memcpy(&word, bytes + start + 8 * index, sizeof word);
      return std::endian::native == std::endian::big ? __builtin_bswap64(word) : word;
    };
    uint64_t any = 0;
    for (size_t index = 0; index < 8; ++index) any |= word_at(index);
    if (any == 0) continue;
    uint64_t hits = 0;
    for (size_t index = 0; index < 8; ++index) {
      const uint64_t word = word_at(index);
      const uint64_t one_if_hit = ((((word & kLowBits) + kLowBits) | word) & ~kLowBits) >> 7;
      hits |= (one_if_hit * kGatherBytes >> 56) << (8 * index);
    }
    found[count++] = {start, hits};
  }
  return count;
}

#ifdef __x86_64__
// GCC's and Clang's vector extension spares every user of this header the parsing of <immintrin.h>.
// There is no branch on the data, since hit and empty lines alternate unpredictably.
__attribute__((target("avx2"))) inline size_t find_hit_lines_avx2(const uint8_t* bytes, size_t size,
                                                                  HitLine* found) {
  using Vector = char __attribute__((vector_size(32)));
  size_t count = 0;
  for (size_t start = 0; start < size; start += kLineSize) {
    Vector low;
    Vector high;
    std::memcpy(&low, bytes + start, sizeof low);
    std::memcpy(&high, bytes + start + sizeof low, sizeof high);
    const uint32_t low_zeros = __builtin_ia32_pmovmskb256(low == 0);
    const uint32_t high_zeros = __builtin_ia32_pmovmskb256(high == 0);
    const uint64_t hits = ~(uint64_t{high_zeros} << 32 | low_zeros);
    found[count] = {start, hits};
    count += hits != 0 ? 1 : 0;
  }
  return count;
}
#endif

#ifdef ADARARE_SCAN_NEON
// NEON cannot gather a bit from each byte, so each byte gets its bit's weight and neighbours are
// added.
inline size_t find_hit_lines_neon(const uint8_t* bytes, size_t size, HitLine* found) {
  const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  size_t count = 0;
  for (size_t start = 0; start < size; start += kLineSize) {
    const auto weighted = [&](size_t quarter) {
      const uint8x16_t counts = vld1q_u8(bytes + start + 16 * quarter);
      return vandq_u8(vtstq_u8(counts, counts), weights);
    };
    const uint8x16_t sums =
        vpaddq_u8(vpaddq_u8(weighted(0), weighted(1)), vpaddq_u8(weighted(2), weighted(3)));
    const uint64_t hits = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
    found[count] = {start, hits};
    count += hits != 0 ? 1 : 0;
  }
  return count;
}
#endif

// Those that this CPU can run, the fastest last. Every 64-bit ARM CPU that runs Linux has NEON.
inline std::span<const Scanner> usable_scanners() {
  static constexpr auto kScanners = std::to_array<Scanner>({
      {"portable", find_hit_lines_portably},
#ifdef __x86_64__
      {"avx2", find_hit_lines_avx2},
#elif defined(ADARARE_SCAN_NEON)
      {"neon", find_hit_lines_neon},
#endif
  });
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) return std::span(kScanners).first(1);
#endif
  return kScanners;
}

}  // namespace adarare::exec
