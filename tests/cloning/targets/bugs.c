// Memory errors in functions with two callers. The first argument picks the error, and the second
// which of the callers makes it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT __attribute__((noinline))

static char global_a[8], global_b[8];

KEPT static void poke(volatile char* bytes, int index) { bytes[index] = 1; }
KEPT static void copy(char* bytes, size_t size) { memcpy(bytes, "0123456789abcdef", size); }
KEPT static void release(char* bytes) { free(bytes); }
KEPT static int own_frame(const char* bytes, int index) {
  volatile char local[8] = {0};
  local[index] = *bytes;
  return local[0];
}

// Optimisation would merge the calls, and lose their lines.
__attribute__((optnone)) int main(int argc, char** argv) {
  const int bad_a = argv[2][0] == 'a' ? 8 : 0, bad_b = 8 - bad_a;
  char stack_a[8] = "", stack_b[8] = "";
  char *heap_a = calloc(8, 1), *heap_b = calloc(8, 1);
  switch (argv[1][0]) {
    case 'g':
      poke(global_a, bad_a);
      poke(global_b, bad_b);
      break;
    case 's':
      poke(stack_a, bad_a);
      poke(stack_b, bad_b);
      break;
    case 'h':
      copy(heap_a, 1 + bad_a);
      copy(heap_b, 1 + bad_b);
      break;
    case 'u':
      free(bad_a ? heap_a : heap_b);
      poke(heap_a, 0);
      poke(heap_b, 0);
      break;
    case 'd':
      free(bad_a ? heap_a : heap_b);
      release(heap_a);
      release(heap_b);
      break;
    case 'f':
      own_frame(heap_a, bad_a);
      own_frame(heap_b, bad_b);
  }
  return puts("survived") < 0;
}
