#include <string.h>

#include "puzzle.h"

static uint32_t scatter(uint32_t value) {
  value = (value + 0x7f4a7c15) * 0x9e3779b1;
  value = (value ^ value >> 15) * 0x85ebca6b;
  return value ^ value >> 13;
}

uint32_t key_of_lock(uint32_t lock) { return scatter(lock); }

static uint32_t locks_passed(const uint8_t* input) {
  uint32_t slots[2];
  memcpy(&slots[0], input, sizeof *slots);
  memcpy(&slots[1], input + kPartSize, sizeof *slots);
  uint32_t locks = kLocks;
  while (locks > 0 && slots[(locks - 1) % 2] != key_of_lock(locks - 1)) --locks;
  return locks;
}

/* The dictionary's words, "<aA>" to "<pP>", are of two kinds. Each place takes one kind. */
static int is_right_word(const uint8_t* word, uint32_t place) {
  return word[0] == '<' && word[1] >= 'a' && word[1] <= 'p' && word[2] == word[1] - 'a' + 'A' &&
         word[3] == '>' && word[1] % 2 == scatter(1000 + place) % 2;
}

/* No word has such a byte. */
static int is_right_state(uint8_t byte, uint32_t place) {
  return byte / 8 == 16 + scatter(2000 + place) % 16;
}

uint32_t steps_passed(const uint8_t* input, size_t size) {
  if (size < kInputSize) return 0;
  const uint8_t* next = input + (size_t)2 * kPartSize;
  uint32_t words = 0;
  for (uint32_t place = 0; place < kPlaces; ++place, next += 4) words += is_right_word(next, place);
  if (words < kWords) return words;
  uint32_t states = 0;
  for (uint32_t place = 0; place < kPartSize; ++place) states += is_right_state(next[place], place);
  return kWords + (states < kStates ? states : kStates + locks_passed(input));
}
