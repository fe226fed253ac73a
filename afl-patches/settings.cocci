// Exempts AdaRare's variables from the check for mistyped names, which warns and then sleeps.
// afl-fuzz has one copy of that check, and the other tools share a second.
//
// expect 1 adarare_settings in src/afl-common.c
// expect 1 adarare_is_setting in src/afl-common.c check_environment_vars
// expect 1 adarare_settings in src/afl-fuzz-state.c
// expect 1 adarare_is_setting in src/afl-fuzz-state.c read_afl_environment

@declare_settings@
@@
  #include "envs.h"
+ #include "adarare_settings.h"

@accept_settings disable is_zero, isnt_zero, commeq@
expression variable, length;
@@
+ !adarare_is_setting(variable) &&
  strncmp(variable, "AFL_", length) == 0
