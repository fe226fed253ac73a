#include "adarare_operands.h"

#include <stdbool.h>

static void keep_best(struct adarare_comparison* site, uint32_t matched_bytes, uint64_t distance) {
  if (matched_bytes > site->matched_bytes) site->matched_bytes = matched_bytes;
  if (distance < site->distance) site->distance = distance;
}

static uint64_t low_bytes(uint64_t word, uint32_t count) {
  return count >= 8 ? word : word & ((UINT64_C(1) << (8 * count)) - 1);
}

/* The log is reused from run to run, so the bytes beyond an operand's width may be stale. */
static struct adarare_integer cut_to_width(struct adarare_integer value, uint32_t width) {
  value.low = low_bytes(value.low, width);
  value.high = width > 8 ? low_bytes(value.high, width - 8) : 0;
  return value;
}

static uint8_t byte_at(struct adarare_integer value, uint32_t at) {
  return (uint8_t)((at < 8 ? value.low : value.high) >> (8 * (at % 8)));
}

static uint64_t difference(struct adarare_integer left, struct adarare_integer right) {
  const bool ascending = left.high != right.high ? left.high < right.high : left.low < right.low;
  const struct adarare_integer small = ascending ? left : right;
  const struct adarare_integer large = ascending ? right : left;
  const uint64_t high = large.high - small.high - (large.low < small.low);
  return high ? UINT64_MAX : large.low - small.low;
}

struct adarare_comparison adarare_unreached_site(uint32_t site) {
  const struct adarare_comparison unreached = {.site = site, .distance = UINT64_MAX};
  return unreached;
}

void adarare_measure_integers(struct adarare_comparison* site, struct adarare_integer left,
                              struct adarare_integer right, uint32_t width) {
  uint32_t matched = 0;
  for (uint32_t at = 0; at < width && at < sizeof left; ++at) {
    matched += byte_at(left, at) == byte_at(right, at);
  }
  keep_best(site, matched, difference(cut_to_width(left, width), cut_to_width(right, width)));
}

void adarare_measure_bytes(struct adarare_comparison* site, const uint8_t* left, uint32_t left_size,
                           const uint8_t* right, uint32_t right_size) {
  uint32_t matched = 0;
  uint64_t distance = 0;
  for (uint32_t at = 0; at < left_size || at < right_size; ++at) {
    const int gap = (at < left_size ? left[at] : 0) - (at < right_size ? right[at] : 0);
    matched += gap == 0 && at < left_size && at < right_size;
    distance += gap < 0 ? -gap : gap;
  }
  keep_best(site, matched, distance);
}
