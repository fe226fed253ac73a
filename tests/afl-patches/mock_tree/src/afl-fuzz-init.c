#include "afl-fuzz.h"

void read_foreign_testcases(struct fuzzer* afl) { fuzz_run_target(afl, target, patience); }
