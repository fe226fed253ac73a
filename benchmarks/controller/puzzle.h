/* A target whose needs change twice: first magic values, then a grammar, then rare states.
 *
 * puzzle.c is instrumented, and shows the fuzzer only what each phase is meant to show. What
 * decides an input's progress is in oracle.c, which is built without instrumentation. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  kLocks = 128,
  kWords = 48,
  kStates = 48,
  /* Two keys, the words, and a byte for each state. */
  kInputSize = 8 + 4 * kWords + kStates,
};

/* The keys are 32-bit. The one for each lock goes in the slot that the lock before did not use. */
uint32_t key_of_lock(uint32_t lock);

/* From 0 to kLocks + kWords + kStates: how many steps of the three phases the input has passed. */
uint32_t steps_passed(const uint8_t* input, size_t size);

/* Takes about as long as a parser's set-up. */
void work(void);
