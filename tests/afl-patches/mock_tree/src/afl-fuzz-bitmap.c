#include "afl-fuzz.h"

void save_if_interesting(struct fuzzer* afl) {
  fuzz_run_target(afl, sanitizer, patience);
  fuzz_run_target(afl, target, afl->hang_tmout);
}
