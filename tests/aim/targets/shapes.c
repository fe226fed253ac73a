// Each comment names a line for the tests to change.
#include "shapes.h"

static volatile int sink;

static int limit(void) {
  return 7;  // folded
}

/* A comment
   in the middle
   of which a line changes. */
int parse(const uint8_t* data, size_t size) {
  if (size > LONGEST) return 0;
  if (size < 2) return 0;  // check
  sink = data[1];
  sink = twice(data[0]) + limit();  // middle
  int unused;                       // declaration
  if (sink == -12345) {
    sink = 1;  // never
  }
  return sink;
}

int print(const uint8_t* data, size_t size) {
#ifdef WIDE
  if (size > 9) {
#else
  if (size > 0) {
#endif
    sink = data[0] == '}';  // printing
  }
  return sink;
}
