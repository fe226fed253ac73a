/* A second mutator, which TRIMS, REWRITES or DROPS inputs, or MAKES_NOTHING. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static uint8_t copy[1 << 20];

void* afl_custom_init(void* afl, unsigned seed) { return copy; }
void afl_custom_deinit(void* data) {}

#ifdef TRIMS
static size_t kept;

int32_t afl_custom_init_trim(void* data, uint8_t* input, size_t size) {
  kept = size > 48 ? 48 : size;
  memcpy(copy, input, kept);
  return 1;
}

size_t afl_custom_trim(void* data, uint8_t** out) {
  *out = copy;
  return kept;
}

int32_t afl_custom_post_trim(void* data, unsigned char success) { return 1; }
#endif

#ifdef REWRITES
size_t afl_custom_post_process(void* data, uint8_t* input, size_t size, uint8_t** out) {
  *out = memmove(copy, input, size);
  copy[0] = 'R';
  return size;
}
#endif

#ifdef DROPS
size_t afl_custom_post_process(void* data, uint8_t* input, size_t size, uint8_t** out) {
  *out = input;
  return size > 63 && input[63] != 0 ? 0 : size;
}
#endif

#ifdef MAKES_NOTHING
size_t afl_custom_fuzz(void* data, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  *out = copy;
  return 0;
}
#endif
