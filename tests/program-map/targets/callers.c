// Small enough to check by eye. The tests find lines by the comments at their ends.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noinline))

char header[8];
char body[8];
char* volatile copy;

APART void leaf(const char* text) {
  if (text[1] == '!') puts("loud");
}

APART void parse(const char* text) {
  if (text[0] == 'x') {
    copy = (char*)malloc(strlen(text) + 1);  // allocates
    leaf(text);
    free(copy);
  }
}

APART void load_header(void) {
  if (read(0, header, 2) > 0) parse(header);  // for the header
}

APART void load_body(void) {
  if (read(0, body, 2) > 0) parse(body);  // for the body
}

APART void farewell(void) { puts("bye"); }

int main(int count, char** words) {
  if (count > 1) return puts(words[1]);
  atexit(farewell);
  load_header();
  load_body();
  return 0;
}
