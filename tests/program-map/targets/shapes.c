// Each way for control to get somewhere, chosen by the bytes of the input.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

typedef int Lanes __attribute__((vector_size(16)));

static unsigned char input[64];
static volatile int sink;
static volatile Lanes lanes;
static jmp_buf escape;

APART static void note(const volatile void* object, int value) {
  if (*(const volatile char*)object > value) sink = value;
}

APART static void hidden(int value) {
  if (value % 3 == 0) note(input, value);
}

APART static void choose(int value) {
  sink = value > 'm' ? sink * 3 : value;
  sink = value == 'c';
  const Lanes old = lanes;
  const Lanes smaller = old < value;
  lanes = (smaller & (old + 7)) | (~smaller & (old * 3));
}

APART static int compare(const void* left, const void* right) {
  note(left, 'c');
  return *(const char*)left - *(const char*)right;
}

APART static void leave(int value) {
  if (value % 2 == 0) longjmp(escape, 1);
}

APART static void jump(int value) {
  static void* const labels[] = {&&first, &&second, &&third};
  goto* labels[value % 3];
first:
  note(&sink, 1);
second:
  note(&lanes, 2);
third:
  sink = 3;
}

APART static void descend(int value) {
  if (value > 0) descend(value / 2);
  sink = value;
}

static void on_signal(int number) { note(&sink, number); }

static void (*volatile const steps[])(int) = {choose, descend};

__attribute__((constructor)) static void prepare(void) {
  signal(SIGUSR1, on_signal);
  descend(sink + 2);
}

APART static void obey(int command, int value) {
  switch (command) {
    case 'c':
      return choose(value);
    case 'g':
      return jump(value);
    case 'h':
      return hidden(value);
    case 'i':
      return steps[value % 2](value);
    case 'j':
      if (setjmp(escape) == 0) leave(value);
      return note(escape, value);
    case 'q':
      return qsort(input + 8, 4, 1, compare);
    case 's':
      raise(SIGUSR1);
      break;
    case 'x':
      if (memcmp(input, "xyzzy", 5) == 0) sink = 5;
  }
}

// Coverage from before the fork server starts is never seen.
APART static void start_late(void) {
  if (sink < 0) _exit(1);
#ifdef LATE
  __AFL_INIT();
#endif
}

APART static void serve(void) {
  start_late();
  const ssize_t size = read(0, input, sizeof input);
  for (int i = 0; i + 1 < size; i += 2) obey(input[i], input[i + 1]);
}

int main(int count, char** words) {
  for (int i = 0; i < count; ++i) note(words[i], i);
  serve();
  return 0;
}
