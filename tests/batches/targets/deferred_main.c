/* Gives a harness standard input, after a start that is not to be repeated. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size);

int main(void) {
  uint8_t input[4096];
  volatile int runs = 0;
  __AFL_INIT();
  if (runs++ > 0) abort();
  return LLVMFuzzerTestOneInput(input, read(STDIN_FILENO, input, sizeof input));
}
