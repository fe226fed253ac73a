/* Every run has a signed overflow that UBSan survives. "h" and "f" go on to errors that ASan does
 * not. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int largest = INT_MAX, sink;

int main(void) {
  const int choice = getchar();
  sink = largest + (choice | 1) * (choice | 1);
  char* volatile block = malloc(4);
#ifndef FIXED
  if (choice == 'h') block[5] = 1; /* overflow */
#endif
  free(block);
  if (choice == 'f') sink = block[0]; /* freed */
  return 0;
}
