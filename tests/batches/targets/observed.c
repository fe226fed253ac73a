/* A harness that tells observer.c of each input, and has the HABIT that the test names. */
#include <stdint.h>
#include <stdlib.h>

void observe(const uint8_t* input, size_t size);
int has_habit(const char* habit);
int is_in_batch(void);
int has_run_in_this_process(void);

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  observe(input, size);
  if (has_habit("remembers") && has_run_in_this_process()) sink = 1;
  if (has_habit("knows_batches") && !is_in_batch()) sink = 2;
  if (has_habit("aborts_in_batches") && is_in_batch() && size > 0 && input[0] % 64 == 7) abort();
  if (has_habit("exits") && size > 0 && input[0] == 'X') exit(42);
  while (has_habit("hangs") && size > 0 && input[0] == 'H') sink = 3;
  while (has_habit("hangs_in_batches") && is_in_batch() && size > 4) sink = 6;
  while (has_habit("always_hangs")) sink = 7;
  if (has_habit("gambles") && arc4random() % 2 == 0) sink = 4;
  if (size > 1 && input[1] == 'k') sink = 5;
  return 0;
}
