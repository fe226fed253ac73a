// Lets the library plan each havoc input, starting from the number of steps that the host drew.
//
// expect 1 adarare_plan_input in src/afl-fuzz-one.c fuzz_one_original

@plan@
symbol use_stacking, stack_max;
type count;
expression drawn;
@@
  count use_stacking =
+ adarare_plan_input(
  \(drawn \& <+... stack_max ...+>\)
+ )
  ;
