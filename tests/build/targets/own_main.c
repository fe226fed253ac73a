// A harness that starts the fuzzer's driver itself, and has no LLVMFuzzerTestOneInput.
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*harness)(const uint8_t*, size_t));

static int echo(const uint8_t* data, size_t size) {
  if (size > 0 && data[0] == 'h') puts("the harness ran");
  return fflush(stdout);
}

int main(int argc, char** argv) {
  puts("own main");
  return LLVMFuzzerRunDriver(&argc, &argv, echo);
}
