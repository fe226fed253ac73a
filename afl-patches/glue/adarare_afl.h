/* The hooks that the Coccinelle rules put into afl-fuzz. Until a library is attached, each leaves
 * the fuzzer as it was and uses no random numbers. */
#ifndef ADARARE_AFL_H
#define ADARARE_AFL_H

#include "afl-fuzz.h"

/* loading.cocci */
void adarare_start(afl_state_t* afl);
void adarare_stop(afl_state_t* afl);

/* target.cocci */
void adarare_check_cmplog_binary(afl_state_t* afl);

/* queue.cocci. Some of AFL++'s own mutators compile its queue code without the rest of afl-fuzz. */
#ifdef _STANDALONE_MODULE
#define adarare_weigh_queue(afl, chances) ((void)0)
#define adarare_replay fuzz_run_target
#else
void adarare_weigh_queue(afl_state_t* afl, double* chances);

/* telemetry.cocci */
fsrv_run_result_t adarare_replay(afl_state_t* afl, afl_forkserver_t* server, u32 timeout);
void adarare_report_run(afl_state_t* afl, afl_forkserver_t* server, fsrv_run_result_t result);
#endif

/* power.cocci */
void adarare_begin_turn(afl_state_t* afl);
u32 adarare_scale_stage(afl_state_t* afl, u32 length);

/* havoc.cocci */
u32 adarare_plan_input(u32 steps);

/* dictionary.cocci. A macro supplies the token operators, because the header that names them also
 * defines variables, and so only the caller's file can include it. */
struct adarare_token_operators {
  u32 overwrite_given, insert_given, overwrite_learnt, insert_learnt;
};
u32 adarare_steer_operator(afl_state_t* afl, const u32* table, u32 table_size, u32 index, u32 step,
                           struct adarare_token_operators tokens);
#define adarare_pick_operator(afl, table, table_size, index, step)            \
  adarare_steer_operator(                                                     \
      afl, table, table_size, index, step,                                    \
      (struct adarare_token_operators){MUT_EXTRA_OVERWRITE, MUT_EXTRA_INSERT, \
                                       MUT_AUTO_EXTRA_OVERWRITE, MUT_AUTO_EXTRA_INSERT})

/* status.cocci */
void adarare_write_stats(FILE* file);
void adarare_show_status(void);

#endif
