#include <stdlib.h>

#include "lib/parse.h"

static int is_ready;

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  is_ready = 1;
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (!is_ready) abort();
  parse(data, size);
  return 0;
}
