// The least that afl-fuzz will fuzz.
#include <stdio.h>

int main(void) {
  if (getchar() == 'A') puts("A");
  return 0;
}
