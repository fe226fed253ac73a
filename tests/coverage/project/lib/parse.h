#include <stddef.h>

int parse(const char* data, size_t size);
int first_util(int value);
int second_util(int value);

static inline int is_digit(int letter) { return letter >= '0' ? 1 : 0; }
