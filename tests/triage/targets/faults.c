/* The first byte of the input picks a fault. Each is marked with the name that the tests look for.
 */
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

static volatile int sink;
static char* volatile kept;

KEEP static void fill(char* buffer, size_t size) {
  memset(buffer, 'x', size); /* fill */
  kept = buffer;
}
KEEP static void load_a(size_t size) {
  fill(malloc(1), size + 8);
  ++sink;
}
KEEP static void load_b(size_t size) {
  fill(malloc(2), size + 9);
  --sink;
}

KEEP static int pong(int depth);
KEEP static int ping(int depth) { return sink = pong(depth + 1) + 1; } /* ping */
KEEP static int pong(int depth) { return sink = ping(depth + 1) + 2; }

KEEP static void run(const char* input, size_t size) {
  switch (input[0]) {
    case 'a':
      load_a(size);
      break;
    case 'b':
      load_b(size);
      break;
    case 'f':
      kept = malloc(size);
      free(kept);
      sink = kept[0]; /* freed */
      break;
    case 'h':
      sink = pause(); /* pause */
      break;
    case 'm':
      kept = malloc((size_t)1 << (50 + sink)); /* huge */
      break;
    case 'g':
      for (;;) kept = memset(malloc(1 << 20), 1, 1 << 20); /* grow */
    case 'n':
      sink = kept[size]; /* null */
      break;
    case 'o':
      sink = INT_MAX - 1 + (int)size; /* overflow */
      break;
    case 'r':
      sink = size % 2 ? ping(0) : pong(0);
      break;
    case 's':
      assert(size == 0 && "<b>\033[31m"); /* assertion */
      break;
  }
}

int main(int argc, char** argv) {
  char input[64] = {0};
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : stdin;
  const size_t size = fread(input, 1, sizeof input, file);
  if (argc > 1) remove(argv[1]);
  run(input, size);
  return 0;
}
