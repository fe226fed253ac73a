/* A few easy branches, and one that only the key opens. */
#include <stdlib.h>

#include "witness.h"

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (witness(data, size)) {
    sink = 1;
    return 0;
  }
  if (size == 0 || getenv("WITNESS_FLAT")) return 0;
  if (data[0] > 0x80) sink = 2;
  if (data[0] < 0x20) sink += 3;
  return 0;
}
