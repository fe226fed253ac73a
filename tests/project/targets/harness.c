#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void parse(const uint8_t* data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
#ifdef BROKEN
  abort();
#endif
  parse(data, size);
  return 0;
}
