#include "afl-fuzz.h"

fsrv_run_result_t __attribute__((hot)) fuzz_run_target(struct fuzzer* afl, struct server* server) {
  fsrv_run_result_t verdict = afl_fsrv_run_target(server, patience);
  return verdict;
}

void calibrate_case(struct fuzzer* afl) { fuzz_run_target(afl, target, patience); }

void sync_fuzzers(struct fuzzer* afl) { fuzz_run_target(afl, target, patience); }

void try_mutant(struct fuzzer* afl) { fuzz_run_target(afl, target, patience); }
