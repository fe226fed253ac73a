// Checking the CmpLog binary stores its path as the target's, so that it is run for every input.
// The clones, the program map and the comparisons that the library relies on are in the target.
//
// expect 1 adarare_check_cmplog_binary in src/afl-fuzz.c main

@keep_target@
expression state;
@@
- check_binary(state, state->cmplog_binary);
+ adarare_check_cmplog_binary(state);
