// Crashes on a quarter of all first bytes, and hangs on a half if it is given an argument.
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  unsigned char first = 0;
  if (read(STDIN_FILENO, &first, 1) != 1) return 0;
  if (first >= 192) abort();
  if (argc > 1 && first % 2 == 1) pause();
  return 0;
}
