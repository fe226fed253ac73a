// A shared library. Its program defines `hook` too, and that definition must win.
#include <stdio.h>

static int left = 3, right = 4;

int hook(int* x) { return *x; }
static int helper(int* x) { return *x > 3 ? hook(x) : -hook(&left); }

void run_library(void) { printf("%d %d %d\n", helper(&left), helper(&right), hook(&right)); }
