#include "afl-fuzz.h"

void create_alias_table(struct fuzzer* afl, double* P) {
  for (int seed = 0; seed < seeds; ++seed) P[seed] = 1;
  for (int seed = 0; seed < seeds; ++seed) {
    if (P[seed] < 1)
      rare(seed);
    else
      common(seed);
  }
}

void recalculate_all_scores(struct fuzzer* afl) { fuzz_run_target(afl, target, patience); }
