// Compiled without instrumentation. PLANTED is the armed bug's number, and PLANTED_MARK a file to
// create when it is hit.
#include "planted.h"

#include <fcntl.h>
#include <stdlib.h>

enum { kMostBugs = 256 };

volatile char planted_is_armed[kMostBugs];

__attribute__((constructor(101))) static void arm(void) {
  const char* number = getenv("PLANTED");
  if (number != NULL) planted_is_armed[strtoul(number, NULL, 10) % kMostBugs] = 1;
}

void planted_bug(int number) {
  (void)number;
  const char* mark = getenv("PLANTED_MARK");
  if (mark != NULL) (void)creat(mark, 0600);
  abort();
}

void planted_bug_if_equal(int number, long long value, long long trigger) {
  if (value == trigger) planted_bug(number);
}
