/* Sleeps for DELAY_MS on every input, or with ONLY_MUTANTS on all but the seed. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  const int is_seed = size == 4 && memcmp(input, "seed", 4) == 0;
  if (!is_seed || getenv("ONLY_MUTANTS") == NULL) usleep(1000 * atoi(getenv("DELAY_MS")));
  return 0;
}
