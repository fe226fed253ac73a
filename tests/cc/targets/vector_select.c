// Correct code whose loops the optimiser turns into vector selects. AFL++ 4.04c indexes its map
// with whatever a register holds there, so the buffers are on the heap, at large addresses.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { kSize = 256 };

__attribute__((noinline)) static void swap_commas(char* restrict to, const char* restrict from,
                                                  size_t size, char comma) {
  for (size_t i = 0; i < size; ++i) to[i] = from[i] == comma ? '.' : from[i];
}

__attribute__((noinline)) static void weigh(float* restrict to, const char* restrict from,
                                            size_t size) {
  for (size_t i = 0; i < size; ++i) to[i] = from[i] > 'a' ? 2.5F : 1;
}

int main(int argc, char** argv) {
  char* text = calloc(kSize, 1);
  char* swapped = calloc(kSize + 1, 1);
  float* weights = calloc(kSize, sizeof(float));
  const size_t size = read(0, text, kSize);
  swap_commas(swapped, text, size, argc > 1 ? argv[1][0] : ',');
  weigh(weights, text, size);
  float total = 0;
  for (size_t i = 0; i < size; ++i) total += weights[i];
  return printf("%s %g\n", swapped, total) < 0;
}
