/* Has an edge for each of a few letters, two crashes, a hang, a delay and an early exit. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    if (input[at] == 'a') sink = 1;
    if (input[at] == 'b') sink += 2;
    if (input[at] == 'c' && at > 2 && input[at - 1] == 'a') sink *= 3;
    if (input[at] == '!') abort();
    if (input[at] == '?') *(volatile int*)8 = 1;
    if (input[at] == '.') exit(3);
    if (input[at] == '_') usleep(700000);
    while (input[at] == '~') sink = 4;
  }
  return 0;
}
