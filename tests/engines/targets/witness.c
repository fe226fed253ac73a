#include "witness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int starts_with(const uint8_t* data, size_t size, const char* text) {
  for (size_t i = 0; text[i] != 0; ++i) {
    if (i == size || data[i] != text[i]) return 0;
  }
  return 1;
}

static void leak(size_t size) {
  static volatile char* block;
  block = malloc(size);
  for (size_t i = 0; i < size; i += 4096) block[i] = 1;
}

int witness(const uint8_t* data, size_t size) {
  if (getenv("WITNESS_DELAY_US")) usleep(atoi(getenv("WITNESS_DELAY_US")));
  if (getenv("WITNESS_CRASH_ON_HIGH_BYTE") && size > 0 && data[0] > 0xc0) abort();
  if (starts_with(data, size, "mark:Xq7#")) {
    const int journal = open(getenv("WITNESS_JOURNAL"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (write(journal, data, size) < 0) abort();
    close(journal);
  }
  if (starts_with(data, size, "crash:Zw3%")) abort();
  if (starts_with(data, size, "free:Ty6^")) {
    /* So large that glibc aborts while it holds its lock. */
    void* volatile blocks[] = {malloc(5000), malloc(5000)};
    free(blocks[0]);
    free(blocks[0]); /* NOLINT(clang-analyzer-unix.Malloc) */
  }
  if (starts_with(data, size, "slow:Hd4$")) return usleep(200000) == 0;
  while (starts_with(data, size, "hang:Jk5&")) usleep(1000);
  for (int i = 0; i < 500 && starts_with(data, size, "leak:Vb9@"); ++i) {
    leak(1 << 20);
    usleep(5000);
  }
  return starts_with(data, size, "key:Pm2!");
}
