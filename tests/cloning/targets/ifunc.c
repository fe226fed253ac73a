// The resolver and its helper are on the deny list, as AFL++ cannot count before it has started.
#include <stdio.h>

static int slow = 1, fast = 2;

static int read_flag(int* flag) { return *flag; }
static int choose_helper(int* flag) { return *flag; }
static int doubled(int* x) { return *x > 1 ? 2 * *x : 0; }
static void* resolve(void) { return choose_helper(&slow) + choose_helper(&fast) ? doubled : 0; }
int dispatched(int* x) __attribute__((ifunc("resolve")));

int main(void) {
  printf("%d %d\n", dispatched(&slow), dispatched(&fast));
  printf("%d %d\n", doubled(&slow), doubled(&fast));
  return read_flag(&slow) + read_flag(&fast) - 3;
}
