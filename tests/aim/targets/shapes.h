#include <stddef.h>
#include <stdint.h>

#define LONGEST 40

struct Record {
  int kind;
};

static inline int twice(int value) {
  volatile int doubled = value;
  doubled += value;  // inlined
  return doubled;
}

int parse(const uint8_t* data, size_t size);
int print(const uint8_t* data, size_t size);
