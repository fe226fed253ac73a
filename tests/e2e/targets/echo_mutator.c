/* A user's own mutator, whose inputs are the seed as it is. */
#include <stddef.h>
#include <stdint.h>

void* afl_custom_init(void* afl, unsigned seed) { return afl; }

size_t afl_custom_fuzz(void* state, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  *out = seed;
  return size;
}

void afl_custom_deinit(void* state) {}
