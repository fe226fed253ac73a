/* A user's own mutator, which makes inputs that nothing else can: those of one lineage. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void* afl_custom_init(void* afl, unsigned seed) {
  uint32_t* input = malloc(sizeof *input);
  *input = 0x9e3779b1u * (atoi(getenv("MUTATOR_LINEAGE")) + 1);
  return input;
}

size_t afl_custom_fuzz(void* input, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  *out = input;
  return sizeof(uint32_t);
}

void afl_custom_deinit(void* input) { free(input); }
