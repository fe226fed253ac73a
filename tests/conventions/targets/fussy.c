// A harness that relies on its options file. Without them it aborts, and with them it has one
// overflow, which only ASan's malloc_fill_byte=7 reaches.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 12 || getenv("FUSSY_KEY") == NULL) abort();
  volatile unsigned sum = 0;
  for (size_t i = 0; i < size; ++i) sum += data[i] & 1 ? 1 : sum / 3;
  if (size < 4 || memcmp(data, "fill", 4) != 0) return 0;
  volatile char* block = malloc(64 + size);
  if (block[40] == 7 && block[41] == 7) block[64 + size] = 0;
  free((void*)block);
  return 0;
}
