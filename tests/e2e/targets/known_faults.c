/* Aborts on one seed and hangs on others. They are known by a checksum, which no mutant matches. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

static uint64_t checksum(const void* bytes, size_t size) {
  uint64_t sum = 1;
  for (size_t i = 0; i < size; ++i) {
    sum = (sum + ((const uint8_t*)bytes)[i]) * 0xd6e8feb86659fd93;
    sum ^= sum >> 32;
  }
  return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  if (size == 16 && checksum(input, 16) == checksum("this seed aborts", 16)) abort();
  if (size == 16 && checksum(input, 15) == checksum("this seed hangs", 15)) sleep(100);
  for (size_t i = 0; i < size && i < 8; ++i) {
    if (input[i] % 8 == i) ++sink;
  }
  return 0;
}
