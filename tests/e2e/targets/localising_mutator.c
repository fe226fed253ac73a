/* A mutator that only switches afl-fuzz to the user's locale, as an embedded interpreter may. */
#include <locale.h>
#include <stdlib.h>

void* afl_custom_init(void* afl, unsigned seed) {
  char* name = setlocale(LC_ALL, "");
  if (name == NULL || localeconv()->decimal_point[0] != ',') abort();
  return name;
}

void afl_custom_deinit(void* data) {}
