#include "../parse.h"

static int helper(int value) { return value + 1; }
int first_util(int value) { return helper(is_digit(value)); }
