// A target with a main() of its own. It prints what it was compiled with.
#include <stdio.h>

#ifndef WORD
#define WORD 0
#endif

int main(void) { return printf("%d %s\n", WORD, __FILE__) < 0; }
