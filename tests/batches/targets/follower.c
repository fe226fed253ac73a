/* A mutator that counts the inputs that it sees in the one CALLBACK, and prints that at the end. */
#include <stdint.h>
#include <stdio.h>

static unsigned long long seen;

void* afl_custom_init(void* afl, unsigned seed) { return &seen; }
void afl_custom_deinit(void* data) { fprintf(stderr, "the follower saw %llu\n", seen); }

size_t CALLBACK(void* data, uint8_t* input, size_t size, uint8_t** out) {
  ++seen;
#ifdef RETURNS_INPUT
  *out = input;
#endif
  return size;
}
