// Any first byte above 127 crashes it. The seed "aaaa" reaches none of the steps.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static volatile int steps;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 4) return 0;
  if (data[0] > 127) abort();
  if (data[1] < 'a') ++steps;
  if (data[2] > 'a') steps += 2;
  return 0;
}
