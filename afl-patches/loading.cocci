// Offers the interface to the mutator libraries, and withdraws it before the queue is freed.
//
// expect 1 adarare_start in src/afl-fuzz.c main
// expect 1 adarare_stop in src/afl-fuzz.c main

@start@
expression state;
@@
  setup_custom_mutators(state);
+ adarare_start(state);

@stop@
expression state;
@@
+ adarare_stop(state);
  destroy_queue(state);
