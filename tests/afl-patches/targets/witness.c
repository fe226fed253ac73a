/* Appends each input to the file WITNESS_LOG after its size in 4 bytes. Its coverage is the same
 * for every input, unless it is built with -DTWO_PATHS, -DFAULTS or -DCOMPARISONS. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static volatile int sink;

int main(void) {
  const int log = open(getenv("WITNESS_LOG"), O_WRONLY | O_CREAT | O_APPEND, 0600);
  while (__AFL_LOOP(1000000)) {
    uint8_t input[4096] = {0};
    uint32_t size = read(0, input, sizeof input - 1);
    const struct iovec record[] = {{&size, sizeof size}, {input, size}};
    sink = writev(log, record, 2);
#ifdef TWO_PATHS
    if (input[0] & 1) sink = 1;
#endif
#ifdef FAULTS
    if (memcmp(input, "CRASH", 5) == 0) abort();
    if (memcmp(input, "STALL", 5) == 0) pause();
#endif
#ifdef COMPARISONS
    uint32_t number;
    memcpy(&number, input, sizeof number);
    if (number == 0x41414150) sink = 2;
    if (strcmp((const char*)input + 4, "AAAAAAAz") == 0) sink = 3;
    for (int repeat = 0; repeat < 64; ++repeat) {
      if (number == 0x41410041) sink = 4;
    }
#endif
  }
  return 0;
}
