// A harness that does next to nothing, so that its speed is that of the fuzzer.
#include <stddef.h>
#include <stdint.h>

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0 && data[0] == 'A') sink = 1;
  return 0;
}
