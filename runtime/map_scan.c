#include "runtime/map_scan.h"

#include <stddef.h>

#include "runtime/batch_format.h"

// The compiler makes SSE2 or NEON of this.
typedef uint64_t Quarter __attribute__((vector_size(16), aligned(1), may_alias));

// The buckets are 1, 2, 3, 4-7, 8-15, 16-31, 32-127 and 128-255. Below 16 the low four bits of a
// count decide, and from there on the high four, whose bits are all greater.
#define LOW_BUCKETS 0, 1, 2, 4, 8, 8, 8, 8, 16, 16, 16, 16, 16, 16, 16, 16
#define HIGH_BUCKETS 0, 32, 64, 64, 64, 64, 64, 64, 128, 128, 128, 128, 128, 128, 128, 128

// There is no branch on the data, since hit and empty lines alternate unpredictably.
static uint32_t list_portably(const struct Map* map, uint32_t* hit) {
  const Quarter* quarters = (const Quarter*)map->counts;
  const uint32_t lines = map->lines;
  uint32_t count = 0;
  for (uint32_t line = 0; line < lines; ++line, quarters += 4) {
    const Quarter any = quarters[0] | quarters[1] | quarters[2] | quarters[3];
    hit[count] = line;
    count += (any[0] | any[1]) != 0;
  }
  return count;
}

static bool has_news_portably(const struct Map* map, const uint32_t* hit, uint32_t count) {
  static const uint8_t kLow[] = {LOW_BUCKETS};
  static const uint8_t kHigh[] = {HIGH_BUCKETS};
  uint8_t news = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const size_t start = (size_t)hit[i] * kBatchLineSize;
    for (size_t at = start; at < start + kBatchLineSize; ++at) {
      const uint8_t hits = map->counts[at];
      news |= (hits < 16 ? kLow[hits] : kHigh[hits >> 4]) & ~map->seen[at];
    }
  }
  return news != 0;
}

static uint64_t hash_portably(const struct Map* map, const uint32_t* hit, uint32_t count) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const uint8_t* line = map->counts + (size_t)hit[i] * kBatchLineSize;
    uint64_t hits = 0;
    for (unsigned at = 0; at < kBatchLineSize; ++at) hits |= (uint64_t)(line[at] != 0) << at;
    hash += hash_hit_line(hit[i], hits);
  }
  return hash;
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static __m256i load(const uint8_t* bytes) { return _mm256_loadu_si256((const __m256i*)bytes); }

// A large map is mostly empty, so it is first tested eight lines at a time.
AVX2 static uint32_t list_with_avx2(const struct Map* map, uint32_t* hit) {
  enum { kGroup = 8 };
  const uint8_t* counts = map->counts;
  const uint32_t lines = map->lines;
  uint32_t count = 0;
  for (uint32_t first = 0; first < lines; first += kGroup) {
    const uint8_t* group = counts + (size_t)first * kBatchLineSize;
    if (first + kGroup <= lines) {
      __m256i any = _mm256_setzero_si256();
#pragma GCC unroll 16
      for (size_t half = 0; half < 2 * kGroup; ++half) any |= load(group + 32 * half);
      if (_mm256_testz_si256(any, any)) continue;
    }
    for (uint32_t line = first; line < first + kGroup && line < lines; ++line) {
      const uint8_t* start = counts + (size_t)line * kBatchLineSize;
      const __m256i any = load(start) | load(start + 32);
      hit[count] = line;
      count += !_mm256_testz_si256(any, any);
    }
  }
  return count;
}

AVX2 static bool has_news_with_avx2(const struct Map* map, const uint32_t* hit, uint32_t count) {
  static const uint8_t kLow[] = {LOW_BUCKETS, LOW_BUCKETS};
  static const uint8_t kHigh[] = {HIGH_BUCKETS, HIGH_BUCKETS};
  const __m256i nibble = _mm256_set1_epi8(15);
  __m256i news = _mm256_setzero_si256();
  for (uint32_t i = 0; i < count; ++i) {
    const size_t start = (size_t)hit[i] * kBatchLineSize;
    for (size_t at = start; at < start + kBatchLineSize; at += 32) {
      const __m256i hits = load(map->counts + at);
      const __m256i low = _mm256_shuffle_epi8(load(kLow), hits & nibble);
      const __m256i high = _mm256_shuffle_epi8(load(kHigh), _mm256_srli_epi16(hits, 4) & nibble);
      news |= _mm256_max_epu8(low, high) & ~load(map->seen + at);
    }
  }
  return !_mm256_testz_si256(news, news);
}

AVX2 static uint64_t zeros_in_half(const uint8_t* half) {
  return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(half), _mm256_setzero_si256()));
}

AVX2 static uint64_t hash_with_avx2(const struct Map* map, const uint32_t* hit, uint32_t count) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const uint8_t* line = map->counts + (size_t)hit[i] * kBatchLineSize;
    hash += hash_hit_line(hit[i], ~(zeros_in_half(line + 32) << 32 | zeros_in_half(line)));
  }
  return hash;
}
#endif

uint32_t adarare_list_hit_lines(const struct Map* map, uint32_t* hit) {
#ifdef __x86_64__
  if (map->has_avx2) return list_with_avx2(map, hit);
#endif
  return list_portably(map, hit);
}

bool adarare_has_news(const struct Map* map, const uint32_t* hit, uint32_t count) {
#ifdef __x86_64__
  if (map->has_avx2) return has_news_with_avx2(map, hit, count);
#endif
  return has_news_portably(map, hit, count);
}

uint64_t adarare_hash_edge_set(const struct Map* map, const uint32_t* hit, uint32_t count) {
#ifdef __x86_64__
  if (map->has_avx2) return hash_with_avx2(map, hit, count);
#endif
  return hash_portably(map, hit, count);
}

void adarare_clear_lines(const struct Map* map, const uint32_t* hit, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    Quarter* quarters = (Quarter*)(map->counts + (size_t)hit[i] * kBatchLineSize);
    quarters[0] = quarters[1] = quarters[2] = quarters[3] = (Quarter){0};
  }
}
