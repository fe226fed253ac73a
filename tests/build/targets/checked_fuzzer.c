// A harness with one fault for UBSan, one for MSan, and code that is odd but is neither's business.
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

static volatile int sink;

// Leaves poison on the stack, where the driver will have its frame.
__attribute__((constructor)) static void soil(void) {
  volatile char unused[8192];
  unused[0] = 0;
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc > 100) sink = 1;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 5) return 0;
  sink = (int)((data[1] + UINT_MAX) * UINT_MAX) ^ *(const int*)(data + 1);
  if (data[0] == 'U') sink = INT_MAX - 1 + data[1];
  int* volatile fresh = malloc(sizeof(int));
  if (data[0] == 'M' && *fresh == 7) abort();
  free(fresh);
  return 0;
}
