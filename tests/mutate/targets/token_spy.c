// Preloaded into afl-fuzz, which has no way to list its tokens but sorts them as soon as it has
// read a dictionary. Prints them in hexadecimal instead, and ends the run.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct token {
  const uint8_t* bytes;
  uint32_t length;
};

void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  (void)compare;
  printf("\nTOKENS\n");
  for (size_t i = 0; i < count; ++i) {
    const struct token* token = (const struct token*)((const char*)items + i * size);
    for (uint32_t j = 0; j < token->length; ++j) printf("%02x", token->bytes[j]);
    printf("\n");
  }
  printf("END\n%d\n", getpid());
  exit(0);
}
