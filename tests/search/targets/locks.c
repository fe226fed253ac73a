/* Crashes behind a row of locks that neither chance nor a token opens. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint32_t big_endian(const uint8_t* bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Volatile, so that the compiler can make no constants of them. */
static volatile uint32_t key = 0x1badc0de;
static volatile uint32_t record_size = 12;
static volatile char letter = 'k';
static volatile int opened;

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  if (size < 40) return 0;
  if (big_endian(input + 3) != key) return 0;
  opened = 1;
  if (big_endian(input + 9) * record_size + 100 != 0x00abcdef * record_size + 100) return 0;
  opened = 2;
  char word[10];
  for (size_t i = 0; i < sizeof word; ++i) word[i] = (char)(letter + i);
  if (memcmp(input + 20, word, sizeof word - 1 + (letter & 1)) != 0) return 0;
  abort();
}
