// Each of the letters a to f has an edge, which is hit as often as the letter occurs. The others
// fail: ! crashes, ~ hangs, and a # as the fourth byte overflows a block without a branch.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int counts[6];

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  char start[4] = {0};
  for (size_t i = 0; i < size; ++i) {
    start[i % 4] = (char)data[i];
    if (data[i] == 'a') ++counts[0];
    if (data[i] == 'b') counts[1] += 2;
    if (data[i] == 'c') counts[2] ^= 3;
    if (data[i] == 'd') counts[3] *= 5;
    if (data[i] == 'e') counts[4] |= 7;
    if (data[i] == 'f') counts[5] /= 3;
    if (data[i] == '!') abort();
    if (data[i] == '~') {
      const char* sign = getenv("HANG_SIGN");
      if (sign != NULL) fclose(fopen(sign, "w"));
      for (;;) pause();
    }
  }
  volatile char* volatile block = malloc(9);
  block[8 + (start[3] == '#')] = 0;
  free((void*)block);
  return 0;
}

#ifdef WITH_MAIN
int main(int argc, char** argv) {
  static uint8_t data[256];
  return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, fopen(argv[argc - 1], "rb")));
}
#endif
