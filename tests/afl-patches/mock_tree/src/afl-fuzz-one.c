#include "afl-fuzz.h"

void fuzz_one_original(struct fuzzer* afl) {
  if (!afl->old_seed_selection)
    remember();
  else
    afl->queue_cur->perf_score = appraise();
  int saved_max = afl->stage_max;
  stack_max = roll(afl->havoc_stack_pow2);
  int use_stacking = roll(stack_max);
  while (use_stacking--) perform(mutation_array[die]);
}

void another_scheduler(struct fuzzer* afl) {
  int use_stacking = roll(afl->havoc_stack_pow2);
  repeat(use_stacking);
}
