#include "puzzle.h"

#include <stdlib.h>
#include <string.h>

static volatile uint32_t sink;

/* Each step has a function, and so edges and comparisons, of its own. */
#define TIMES_4(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3)
#define TIMES_16(DO, n) TIMES_4(DO, n##0) TIMES_4(DO, n##1) TIMES_4(DO, n##2) TIMES_4(DO, n##3)
#define TIMES_64(DO, n) TIMES_16(DO, n##0) TIMES_16(DO, n##1) TIMES_16(DO, n##2) TIMES_16(DO, n##3)
#define TIMES_256(DO) TIMES_64(DO, 10) TIMES_64(DO, 11) TIMES_64(DO, 12) TIMES_64(DO, 13)

#define DEFINE_MARK(n) \
  static void mark_##n(void) { sink = n; }
#define LIST_MARK(n) mark_##n,
TIMES_256(DEFINE_MARK)
static void (*const marks[kWords + kStates])(void) = {TIMES_256(LIST_MARK)};

#define DEFINE_LOCK(n) \
  static void lock_##n(uint32_t given, uint32_t wanted) { sink = n + (given == wanted); }
#define LIST_LOCK(n) lock_##n,
TIMES_256(DEFINE_LOCK)
static void (*const locks[kLocks])(uint32_t, uint32_t) = {TIMES_256(LIST_LOCK)};

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  /* Here too, or afl-fuzz would trim the first seed. */
  if (size < kInputSize) return 0;
  const uint32_t steps = steps_passed(input, size);
  for (uint32_t step = 0; step < steps && step < kWords + kStates; ++step) marks[step]();
  if (steps < kWords + kStates) return 0;

  const uint32_t open = steps - kWords - kStates;
  if (open == kLocks) abort();
  for (uint32_t lock = 0; lock < open; ++lock) {
    /* An open lock goes both ways, so that no early seed keeps a rare edge. */
    locks[lock](lock, lock);
    locks[lock](lock, ~lock);
  }
  uint32_t slot = 0;
  memcpy(&slot, input + (size_t)(open % 2) * kPartSize, sizeof slot);
  /* It compares a multiple of the slot, so that it takes a solver, and not a token. */
  locks[open](3 * slot, 3 * key_of_lock(open));
  return 0;
}
