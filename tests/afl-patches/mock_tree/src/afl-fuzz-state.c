#include "envs.h"

void read_afl_environment(char* name) {
  if (strncmp(name, "GCC_", 4) == 0) return;
  if (strncmp(name, "AFL_", 4) == 0) complain(name);
}
