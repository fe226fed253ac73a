// Compiled twice, with and without -DSECOND, so that two files hold the same string.

#include <stdio.h>

void say(const char* text);
void in_second_file(void);

#ifdef SECOND

void in_second_file(void) { say("out of memory"); }

#else

__attribute__((noinline)) void say(const char* text) { fprintf(stderr, "error: %s\n", text); }

int main(void) {
  say("out of memory");
  say("bad header");
  in_second_file();
}

#endif
