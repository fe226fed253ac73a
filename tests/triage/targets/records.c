/* A harness with bugs that only a sanitizer sees, and one that is in the instrumented build alone.
 * Tests edit the marked lines. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink;
static char* volatile block;

KEEP static void store(const uint8_t* data, size_t size) {
  block = malloc(6);
  if (memchr(data, '`', size)) *(volatile uint32_t*)(block + 8) = 1; /* store ``` <b> */
  free(block);
}

KEEP static void reuse(void) {
  block = malloc(16); /* allocate */
  free(block);        /* release */
  sink = block[1];    /* reuse */
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0 && data[0] == 's') store(data, size);
  if (size > 0 && data[0] == 'u') reuse();
  if (size > 0 && data[0] == 'p') sink = data[size]; /* past */
  if (size > 0 && data[0] == 'i' && dlsym(NULL, "__asan_report_load1") == NULL) abort();
  return 0;
}
