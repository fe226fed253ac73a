// A library with a crash behind a long comparison, and a read past the end that only ASan notices.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int check_magic(const uint8_t* data, size_t size) {
  uint32_t word = 0;
  if (size < sizeof word) return 0;
  memcpy(&word, data, sizeof word);
  if (word == 0x4d4f4f42) abort();  // BOOM
  if (data[0] != 'R') return 0;
  volatile char* small = calloc(size, 1);
  const int past_the_end = small[size];
  free((void*)small);
  return past_the_end;
}
