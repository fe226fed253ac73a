// Four callers each have an inlined copy of one branch, and one has a branch of its own.
#include <stdlib.h>
#include <unistd.h>

static char* buffer;
static volatile size_t room = 1 << 20;
static volatile int sink;

static inline __attribute__((always_inline)) void reserve(size_t size) {
  if (size > room) {
    buffer = realloc(buffer, size);  // grows
  }
}

#define CALLER(name)                                        \
  __attribute__((noinline)) static void name(size_t size) { \
    reserve(size);                                          \
    sink = 1;                                               \
  }
CALLER(first)
CALLER(second)
CALLER(third)

int main(void) {
  char input[8];
  const size_t size = read(0, input, sizeof input);
  if (size > 0) sink = 3;  // A blocker must follow an edge that ran.
  first(size);
  second(size);
  third(size);
  second(size + 1);
  reserve(size);
  if (room == 7) {
    sink = 2;  // own
  }
  return 0;
}
