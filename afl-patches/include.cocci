// Declares the hooks in each file that calls one.
//
// expect 1 adarare_afl in src/afl-fuzz.c
// expect 1 adarare_afl in src/afl-fuzz-bitmap.c
// expect 1 adarare_afl in src/afl-fuzz-init.c
// expect 1 adarare_afl in src/afl-fuzz-one.c
// expect 1 adarare_afl in src/afl-fuzz-queue.c
// expect 1 adarare_afl in src/afl-fuzz-run.c
// expect 1 adarare_afl in src/afl-fuzz-stats.c

@declare_hooks@
@@
  #include "afl-fuzz.h"
+ #include "adarare_afl.h"
