/* Inline, because AFL++ links its check of variable names into programs that lack the glue. */
#ifndef ADARARE_SETTINGS_H
#define ADARARE_SETTINGS_H

#include <string.h>

/* Whether an entry of the environment is the library's, which reports misspellings itself. */
static inline int adarare_is_setting(const char* variable) {
  return strncmp(variable, "AFL_BANDIT", strlen("AFL_BANDIT")) == 0 ||
         strncmp(variable, "AFL_ADARARE_", strlen("AFL_ADARARE_")) == 0;
}

#endif
