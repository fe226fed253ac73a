/* A target whose needs change twice: first a grammar, then rare states, then magic values.
 *
 * puzzle.c is instrumented, and shows the fuzzer only what each phase is meant to show. What
 * decides an input's progress is in oracle.c, which is built without instrumentation. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  kWords = 128,
  kStates = 128,
  kLocks = 256,
  kPlaces = 256,
  /* An input has four parts: two that each start with a key, the words, and the states. */
  kPartSize = 4 * kPlaces,
  kInputSize = 4 * kPartSize,
};

/* The keys are 32-bit. The one for each lock goes in the slot that the lock before did not use. */
uint32_t key_of_lock(uint32_t lock);

/* From 0 to kWords + kStates + kLocks: how many steps of the three phases the input has passed. */
uint32_t steps_passed(const uint8_t* input, size_t size);
