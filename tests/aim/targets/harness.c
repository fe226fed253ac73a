// The tests put the name of a function in place of the one in capitals.
#include "shapes.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ENTRY(data, size);
  return 0;
}
