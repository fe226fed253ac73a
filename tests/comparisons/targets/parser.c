// Reads its input as a fuzzing target does. Under AFL++ it runs in persistent, deferred mode.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char input[256];
static volatile int sink;
// Given its range, LLVM would replace the loop by comparisons of the step itself.
static volatile int stride = 1009;

__attribute__((noinline)) void check_tag(const char* bytes) {
  uint32_t tag;
  memcpy(&tag, bytes, sizeof tag);
  if (tag == 0x21474154) puts("tag");
}

__attribute__((noinline)) void check_word(const char* bytes) {
  if (strcmp(bytes, "a long keyword") == 0) puts("word");
}

// Nothing here deserves a site.
__attribute__((noinline)) void chores(const char* bytes, int size, int step) {
  char copy[64];
#pragma clang loop unroll(disable)
  for (int i = 0; i < size; ++i) sink += copy[i & 63] = bytes[i];
  for (int i = 0; i < 5000; i += step) sink = i;
  if (bytes[1] & 4) sink = 1;
  if (bytes[2] == 0) sink = 2;
  if (sink > 40) sink = copy[0];
}

int main(void) {
  __AFL_INIT();
  while (__AFL_LOOP(100)) {
    const int size = read(0, input, sizeof input - 1);
    if (size < 8) continue;
    char other[4];
    memcpy(other, input + 4, sizeof other);
    check_tag(input);
    check_tag(other);
    check_word(input);
    chores(input, size, stride);
  }
  return 0;
}
