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
  memcpy(slots, input, sizeof slots);
  uint32_t locks = kLocks;
  while (locks > 0 && slots[(locks - 1) % 2] != key_of_lock(locks - 1)) --locks;
  return locks;
}

/* The dictionary has 16 words, from "<aA>" to "<pP>". */
static int is_right_word(const uint8_t* word, uint32_t place) {
  const uint32_t letter = scatter(1000 + place) % 16;
  return word[0] == '<' && word[1] == 'a' + letter && word[2] == 'A' + letter && word[3] == '>';
}

uint32_t steps_passed(const uint8_t* input, size_t size) {
  if (size < kInputSize) return 0;
  const uint32_t locks = locks_passed(input);
  if (locks < kLocks) return locks;
  const uint8_t* next = input + 8;
  for (uint32_t words = 0; words < kWords; ++words, next += 4) {
    if (!is_right_word(next, words)) return kLocks + words;
  }
  uint32_t states = 0;
  while (states < kStates && next[states] % 8 == 1 + scatter(2000 + states) % 7) ++states;
  return kLocks + kWords + states;
}

void work(void) {
  static volatile uint32_t sum;
  for (int i = 0; i < 100000; ++i) sum = scatter(sum);
}
