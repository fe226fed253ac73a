/* Has many branches that take a while to find and handle memory, and one shallow crash. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static void* volatile block;

#define DOOR(n) \
  if (data[(n) % 4] == 'A' + (n)) block = realloc(block, (n) + 1);
#define DOORS(n) DOOR(n) DOOR(n + 1) DOOR(n + 2) DOOR(n + 3) DOOR(n + 4) DOOR(n + 5)

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  usleep(200); /* so that no machine opens every door in its first turn */
  if (size < 4) return 0;
  if (data[0] > 0xf0) abort();
  DOORS(0) DOORS(6) DOORS(12) DOORS(18) DOORS(24) DOORS(30) DOORS(36) DOORS(42);
  return 0;
}
