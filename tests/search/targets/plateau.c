// Bugs behind which no edge leads, each for one of the stages for a plateau. -DPUZZLE chooses one.
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef PUZZLE
#define PUZZLE distance
#endif

#define OPAQUE __attribute__((noinline))

static volatile uint32_t sink;

static uint32_t number_at(const uint8_t* bytes) {
  uint32_t number;
  memcpy(&number, bytes, sizeof number);
  return number;
}

// Each right byte brings the count one nearer.
void distance(const uint8_t* input, size_t size) {
  if (size < 48) return;
  uint32_t right = 0;
  for (uint32_t i = 0; i < 48; ++i) right += (1U << (input[i] & 15)) >> (i * 7 & 15) & 1;
  if (right * 1001 == 48 * 1001) abort();
}

// An automaton, in which a wrong symbol leads to a state with no way out.
void data(const uint8_t* input, size_t size) {
  static const uint8_t kNext[12][16] = {{0},        {[3] = 2},  {[9] = 3},  {[14] = 4},
                                        {[1] = 5},  {[12] = 6}, {[7] = 7},  {[5] = 8},
                                        {[10] = 9}, {[2] = 10}, {[13] = 11}};
  if (size < 10) return;
  uint8_t state = 1;
  for (size_t i = 0; i < 10; ++i) state = kNext[state][input[i] & 15];
  if (state == 11) abort();
}

static OPAQUE uint32_t scrambled(uint32_t value) { return value ^ value >> 31; }

// These two checks let one value too many through, and only a sanitizer notices.
void index_at_end(const uint8_t* input, size_t size) {
  static volatile uint8_t cells[70001];
  if (size < 24) return;
  const uint32_t index = number_at(input + 20) + 12345;
  if (scrambled(index) / 2 <= sizeof cells / 2) cells[index] = 1;
}

void greatest_length(const uint8_t* input, size_t size) {
  static uint8_t block[50010];
  if (size < 24) return;
  const uint32_t length = number_at(input + 20) - 777;
  if (scrambled(length) / 4 > sizeof block / 4) return;
  memset(block, input[0], length);
  sink = block[input[1]];
}

static OPAQUE uint32_t digest(const uint8_t* bytes, size_t size) {
  uint32_t state = 5381;
  for (size_t i = 0; i < size; ++i) state = (state ^ state >> 13 ^ bytes[i]) * 0x2c1b3c6d;
  return state;
}

// Two records with a sum each, of which the second covers the first.
void checksums(const uint8_t* input, size_t size) {
  if (size < 32) return;
  for (volatile size_t end = 12; end < 32; end = end + 16) {
    if (number_at(input + end) != digest(input, end)) return;
  }
  if (input[2] % 8 != 5) return;
  sink = 1;
  if (input[7] % 8 != 2) return;
  sink = 2;
  if (input[20] % 8 != 6) return;
  sink = 3;
  if (input[9] % 8 == 7) abort();
}

static OPAQUE int is_trailer(const uint8_t* bytes) {
  if (bytes[0] != 'E') return 0;
  sink = 1;
  if (bytes[1] != 'N') return 0;
  sink = 2;
  if (bytes[2] != 'D') return 0;
  sink = 3;
  return bytes[3] == '!';
}

// Three boxes, one within the other. Each has its length in two bytes, and a trailer after it.
void sizes(const uint8_t* input, size_t size) {
  size_t length = size;
  for (volatile int depth = 0; depth < 3; depth = depth + 1) {
    if (length < 6) return;
    const size_t inner = input[0] << 8 | input[1];
    if (inner + 6 > length || !is_trailer(input + 2 + inner)) return;
    input += 2;
    length = inner;
  }
  if (input[0] == 'x') sink = 5;
  if (input[1] == 'x') sink = 6;
  if (input[2] == 'x') sink = 7;
  if (length % 32 == 27) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  PUZZLE(input, size);
  return 0;
}
