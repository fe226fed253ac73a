/* Measures how close the operands of a comparison came. It needs nothing from AFL++. */
#ifndef ADARARE_OPERANDS_H
#define ADARARE_OPERANDS_H

#include "adarare_hooks.h"

struct adarare_integer {
  uint64_t low, high;
};

/* A record that any pair of operands improves on. */
struct adarare_comparison adarare_unreached_site(uint32_t site);

/* Improves `site` with two integers of `width` bytes, of which the first 16 count. Their distance
 * is their difference as unsigned numbers, at most UINT64_MAX. */
void adarare_measure_integers(struct adarare_comparison* site, struct adarare_integer left,
                              struct adarare_integer right, uint32_t width);

/* Improves `site` with two strings of bytes. Their distance is the sum of the differences at each
 * position, the shorter being padded with zeros, so that merely being short is not being close. */
void adarare_measure_bytes(struct adarare_comparison* site, const uint8_t* left, uint32_t left_size,
                           const uint8_t* right, uint32_t right_size);

#endif
