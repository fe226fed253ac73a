/* A length-prefixed format, whose lengths FrameShift learns. */
#include <stddef.h>
#include <stdint.h>

static volatile uint32_t sink;

#define SEE(n) \
  if (kind == (n)) sink += (n)*length;
#define SEE_FOUR(n) SEE(n) SEE((n) + 1) SEE((n) + 2) SEE((n) + 3)

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  if (size < 2 || input[0] + 256U * input[1] != size - 2) return 0;
  for (size_t at = 2; at + 2 <= size;) {
    const uint32_t kind = input[at];
    const uint32_t length = input[at + 1];
    at += 2 + length;
    if (at > size) break;
    SEE_FOUR(0) SEE_FOUR(4) SEE_FOUR(8) SEE_FOUR(12) SEE_FOUR(16) SEE_FOUR(20)
  }
  return 0;
}
