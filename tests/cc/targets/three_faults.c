// Three overflows of one kind in one function, which clang would send to one trap.
#include <limits.h>
#include <stdio.h>

static volatile int large = INT_MAX;

int main(void) {
  const int choice = getchar();
  const int first = large + (choice == 'a');   // fault a
  const int second = large + (choice == 'b');  // fault b
  const int third = large + (choice == 'c');   // fault c
  return printf("%d\n", first ^ second ^ third) < 0;
}
