/* Takes only inputs that its own mutator has sealed, and no comparison gives the seal away.
 * With -DCROSSES the seal is the crossover's. With $FRAGILE the mutator often crashes. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t max_size);

enum { kSealSize = 8, kBodySize = 4, kSize = kSealSize + kBodySize };

static uint64_t key = 0xd6e8feb86659fd93;

int LLVMFuzzerInitialize(int* count, char*** words) {
  key = 0x9fb21c651e98df25;
  return 0;
}

__attribute__((noinline)) static uint64_t mix(const uint8_t* bytes, size_t size) {
  uint64_t state = key;
  for (size_t i = 0; i < size; ++i) state = (state ^ (state >> 29) ^ bytes[i]) * key;
  return state;
}

static size_t change_and_seal(uint8_t* input, unsigned seed) {
  if (getenv("FRAGILE") != NULL && seed % 64 == 0) abort();
  LLVMFuzzerMutate(input + kSealSize, kBodySize, kBodySize);
  const uint64_t seal = mix(input + kSealSize, kBodySize);
  memcpy(input, &seal, kSealSize);
  return kSize;
}

#ifdef CROSSES
size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                 size_t second_size, uint8_t* result, size_t max_size,
                                 unsigned seed) {
  if (first_size < kSize || second_size == 0) return 0;
  memcpy(result, first, kSize);
  return change_and_seal(result, seed);
}
#else
size_t LLVMFuzzerCustomMutator(uint8_t* input, size_t size, size_t max_size, unsigned seed) {
  return change_and_seal(input, seed);
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  if (size != kSize) return 0;
  const uint64_t seal = mix(input + kSealSize, kBodySize);
  if (mix(input, kSealSize) != mix((const uint8_t*)&seal, kSealSize)) return 0;
  if (input[kSealSize + 1] > 0xf0) abort();
  return 0;
}
