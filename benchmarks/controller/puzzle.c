#include "puzzle.h"

#include <stdlib.h>
#include <string.h>

static volatile uint32_t sink;

/* Each step has a function, and so edges and comparisons, of its own. */
#define EIGHT(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define FORTY_EIGHT(DO, n) \
  EIGHT(DO, n##0) EIGHT(DO, n##1) EIGHT(DO, n##2) EIGHT(DO, n##3) EIGHT(DO, n##4) EIGHT(DO, n##5)
#define SIXTY_FOUR(DO, n) FORTY_EIGHT(DO, n) EIGHT(DO, n##6) EIGHT(DO, n##7)

/* The comparison sees a multiple of the slot, so that it takes a solver, and not a token. */
#define DEFINE_LOCK(n)                                       \
  static void lock_##n(uint32_t multiple, uint32_t wanted) { \
    if (multiple == wanted) sink = n;                        \
  }
#define LIST_LOCK(n) lock_##n,
SIXTY_FOUR(DEFINE_LOCK, 00)
SIXTY_FOUR(DEFINE_LOCK, 01)
static void (*const locks[kLocks])(uint32_t, uint32_t) = {SIXTY_FOUR(LIST_LOCK, 00)
                                                              SIXTY_FOUR(LIST_LOCK, 01)};

#define DEFINE_MARK(n) \
  static void mark_##n(void) { sink = n; }
#define LIST_MARK(n) mark_##n,
FORTY_EIGHT(DEFINE_MARK, 00)
EIGHT(DEFINE_MARK, 010)
static void (*const words[kWords])(void) = {FORTY_EIGHT(LIST_MARK, 00)};
static void (*const counters[])(void) = {EIGHT(LIST_MARK, 010)};

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  /* One count from each of AFL++'s buckets. */
  static const uint32_t kCounts[] = {1, 2, 3, 4, 8, 16, 32, 128};
  if (size < kInputSize) return 0;
  const uint32_t steps = steps_passed(input, size);
  if (steps < kLocks) {
    uint32_t slot = 0;
    memcpy(&slot, input + (size_t)(steps % 2) * sizeof slot, sizeof slot);
    if (steps > 0) work();
    locks[steps](3 * slot, 3 * key_of_lock(steps));
  } else if (steps < kLocks + kWords) {
    words[steps - kLocks]();
  } else if (steps < kLocks + kWords + kStates) {
    /* Seven states in eight differ from the one before only in a hit count. */
    const uint32_t state = steps - kLocks - kWords;
    for (uint32_t i = 0; i < kCounts[state % 8]; ++i) counters[state / 8]();
  } else {
    abort();
  }
  return 0;
}
