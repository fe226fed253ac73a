/* Preloaded: while the file $STALL exists, the next pack stays a draft, and its writer stalls. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int rename(const char* from, const char* to) {
  const char* flag = getenv("STALL");
  if (flag != NULL && strstr(to, ".pack") != NULL && unlink(flag) == 0) {
    for (;;) pause();
  }
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
