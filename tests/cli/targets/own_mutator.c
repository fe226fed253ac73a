// A user's custom mutator, which says when afl-fuzz first uses it.
#include <stdint.h>
#include <stdio.h>

static int used;

void* afl_custom_init(void* afl, unsigned seed) { return &used; }

void afl_custom_deinit(void* data) {}

size_t afl_custom_fuzz(void* data, uint8_t* input, size_t size, uint8_t** output, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  if (!used) fputs("own mutator used\n", stderr);
  used = 1;
  *output = input;
  return size;
}
