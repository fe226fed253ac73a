// Passes each operator that havoc draws through the glue, which keeps to the planned token share.
// The step's number, i, tells a retry from a new step.
//
// expect 1 adarare_pick_operator in src/afl-fuzz-one.c fuzz_one_original

@pick@
symbol mutation_array;
expression drawn;
@@
- mutation_array[drawn]
+ adarare_pick_operator(afl, mutation_array, rand_max, drawn, i)
