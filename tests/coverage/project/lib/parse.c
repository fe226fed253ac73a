#include "parse.h"

#include <unistd.h>

#define AT_LEAST(value, least) ((value) < (least) ? (least) : (value))

volatile int sink;
int* volatile nowhere;

static void only_through_a_pointer(void) { sink = 1; }
void (*volatile handler)(void) = only_through_a_pointer;

static inline void inlined_but_never_run(void) { sink = 2; }

int parse(const char* data, size_t size) {
  if (size == 0) return 0;
  if (data[0] == 'A') {
    sink = first_util(is_digit(data[0]));  // A
  } else if (data[0] == 'B') {
    sink = 3;  // B
  } else if (data[0] == 'C') {
    *nowhere = 1;
    sink = 4;  // after the crash
  } else if (data[0] == 'H') {
    for (;;) pause();
  } else if (data[0] == 'P') {
    handler();
    inlined_but_never_run();
    sink = second_util(sink);
  }
  return AT_LEAST(sink, 0);  // macro
}

static inline void inlined_into_unused(void) { sink = 5; }

void unused(void) {
  sink = 6;
  inlined_into_unused();
  sink = 7;
}
