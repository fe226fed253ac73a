/* A mutator that gives afl-fuzz the lines of the file INPUT_LIST, once, and then stops it. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[4096];

void* afl_custom_init(void* afl, unsigned seed) { return fopen(getenv("INPUT_LIST"), "r"); }
void afl_custom_deinit(void* list) { fclose(list); }
uint32_t afl_custom_fuzz_count(void* list, const uint8_t* seed, size_t size) { return 1 << 20; }

size_t afl_custom_fuzz(void* list, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  if (fgets(line, sizeof line, list) == NULL) raise(SIGINT);
  *out = (uint8_t*)line;
  return strcspn(line, "\n");
}
