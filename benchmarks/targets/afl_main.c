// Runs a libFuzzer harness in AFL++'s persistent mode, or once on standard input outside afl-fuzz.
// -fsanitize=fuzzer does the same, but only with an AFL++ that was built with its driver.
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

__AFL_FUZZ_INIT()

int main(void) {
  const uint8_t* input = __AFL_FUZZ_TESTCASE_BUF;
  while (__AFL_LOOP(100000)) LLVMFuzzerTestOneInput(input, __AFL_FUZZ_TESTCASE_LEN);
  return 0;
}
