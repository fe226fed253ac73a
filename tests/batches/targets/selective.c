/* Has coverage only inside the harness, where it leads byte by byte to a crash. */
#include <stdint.h>
#include <stdlib.h>

__AFL_COVERAGE();
__AFL_COVERAGE_START_OFF();

static volatile uint8_t wanted[4] = {'w', 'o', 'r', 'd'};

/* AFL++ 5 looks for the map once in each function. */
__attribute__((noinline)) static int is_wanted(const uint8_t* input) {
  return input[0] == wanted[0] && input[1] == wanted[1] && input[2] == wanted[2] &&
         input[3] == wanted[3];
}

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  __AFL_COVERAGE_ON();
  if (size >= 4 && is_wanted(input)) abort();
  return 0;
}
