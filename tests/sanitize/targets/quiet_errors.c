// Memory errors that a program survives. The first byte of an input picks one, and the second
// decides whether it happens, mostly without taking another edge.
#include <stdint.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

static volatile unsigned total;
static uint8_t weights[10];

// The optimiser must take the block for read and written.
static void expose(const void* block) { __asm__ volatile("" : : "r"(block) : "memory"); }

APART static void past_heap_block(uint8_t at) {
  uint8_t* block = calloc(1, 5);
  block[at % 6] = 1;
  expose(block);
  free(block);
}

APART static void past_stack_array(uint8_t at) {
  uint8_t digits[7] = {0};
  expose(digits);
  total += digits[at % 8];
}

APART static void past_global(uint8_t at) {
  expose(weights);
  total += weights[at % 11];
}

APART static void after_free(uint8_t at) {
  uint8_t* block = calloc(1, 48);
  expose(block);
  free(block);
  if (at == '!') total += block[30];  // NOLINT(clang-analyzer-unix.Malloc)
}

APART static void past_input(const uint8_t* data, size_t size) {
  if (data[1] == '!') total += data[size];
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  if (data[0] == 'h') past_heap_block(data[1]);
  if (data[0] == 's') past_stack_array(data[1]);
  if (data[0] == 'g') past_global(data[1]);
  if (data[0] == 'f') after_free(data[1]);
  if (data[0] == 'i') past_input(data, size);
  return 0;
}
