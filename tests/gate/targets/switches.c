// A harness whose faults are switched on by the variable FAULTS, so one build can play every
// commit. The input's first byte chooses among them.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* faults = "";

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (getenv("FAULTS") != NULL) faults = getenv("FAULTS");
  if (strchr(faults, 'X') != NULL) exit(2);
  return 0;
}

__attribute__((noinline)) static int overread(size_t size) {
  volatile char* block = calloc(size, 1);
  const int past = block[size]; /* overread */
  free((void*)block);
  return past;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0 || data[0] == 0 || strchr(faults, data[0]) == NULL) return 0;
  if (data[0] == 'r') overread(size);
  if (data[0] == 's') sleep(3);
  while (data[0] == 'h') sleep(1);
  if (data[0] == 'a') {
    fputs("<b a=\"&\">]]> \x01 \xff \xef\xbf\xbf {0}\n", stderr);
    abort();
  }
  return 0;
}
