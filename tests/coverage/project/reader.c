#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int shared(int value);

int main(int argc, char** argv) {
  __AFL_INIT();
  FILE* file = argc > 2 ? fopen(argv[2], "r") : stdin;
  if (getenv("MODE") != NULL && fgetc(file) == 'A') {
    shared(1);  // A
  } else {
    puts("other");  // other
  }
  _exit(0);
}
