/* A small parser: it yields finds for a few seconds, and then none. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static volatile uint32_t result;

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  enum { kLongest = 24 };
  int depth = 0;
  for (size_t at = 0; at < size && at < kLongest; ++at) {
    switch (input[at]) {
      case '(':
        if (++depth > 2) result += 3;
        break;
      case ')':
        if (--depth < 0) return 0;
        break;
      case '+':
        result += depth;
        break;
      case '*':
        if (depth > 0) result *= 7;
        break;
      default:
        if (input[at] >= '0' && input[at] <= '9') result ^= input[at];
    }
  }
  uint32_t word = 0;
  if (size >= 8) memcpy(&word, input + 4, sizeof word);
  if (word == 0x5ca1ab1e) result = 1;
  return 0;
}
