// Asks for the energy factor once per turn, and applies it to the length of the custom mutator,
// havoc and splice stages. Scaling the score itself would not last: the score is cached, a stage
// has a least length, and a fruitful stage grows only until the score reaches a cap.
//
// expect 1 adarare_begin_turn in src/afl-fuzz-one.c fuzz_one_original
// expect 2 adarare_scale_stage in src/afl-fuzz-one.c fuzz_one_original

@begin_turn@
symbol afl;
statement take_cached_score;
@@
+ adarare_begin_turn(afl);
  if (<+... afl->old_seed_selection ...+>) take_cached_score
  else afl->queue_cur->perf_score = ...;

@custom_stage@
symbol saved_max;
type length;
@@
  length saved_max =
+ adarare_scale_stage(afl,
  afl->stage_max
+ )
  ;

@havoc_stage@
symbol stack_max;
@@
+ afl->stage_max = adarare_scale_stage(afl, afl->stage_max);
  stack_max = <+... afl->havoc_stack_pow2 ...+>;
