// A library with one bug, which every harness can reach.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

volatile int progress;

void parse(const uint8_t* data, size_t size) {
  if (size < 2) return;
  if (data[0] == 'B' && data[1] == '!') abort();
  if (data[0] & 1) ++progress;
  if (data[1] & 2) progress += 2;
}
