// Reports every execution. All stages run the target through fuzz_run_target, so one hook sees
// them all; the callers whose input is not a fresh mutant go through a wrapper that says so.
//
// expect 1 adarare_report_run in src/afl-fuzz-run.c fuzz_run_target
// expect 1 adarare_replay in src/afl-fuzz-run.c calibrate_case
// expect 1 adarare_replay in src/afl-fuzz-run.c sync_fuzzers
// expect 1 adarare_replay in src/afl-fuzz-init.c read_foreign_testcases
// expect 1 adarare_replay in src/afl-fuzz-queue.c recalculate_all_scores
// expect 1 adarare_replay in src/afl-fuzz-bitmap.c save_if_interesting

@report@
type outcome;
identifier result;
expression server;
@@
  outcome result = afl_fsrv_run_target(server, ...);
+ adarare_report_run(afl, server, result);

@replay@
identifier caller = {calibrate_case, sync_fuzzers, read_foreign_testcases, recalculate_all_scores};
@@
  caller(...) {
    <...
-   fuzz_run_target
+   adarare_replay
    (...)
    ...>
  }

@confirm_hang@
symbol afl;
@@
- fuzz_run_target
+ adarare_replay
  (..., afl->hang_tmout)
