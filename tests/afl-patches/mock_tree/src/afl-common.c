#include "envs.h"

void check_environment_vars(char* name) {
  if (strncmp(name, "GCC_", 4) == 0) return;
  if (strncmp(name, "AFL_", 4) == 0) complain(name);
}
