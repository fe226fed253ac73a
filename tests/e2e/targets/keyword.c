/* Crashes on a keyword that is too long to find by chance. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  static const char kKeyword[] = "open-sesame";
  if (size >= sizeof kKeyword && memcmp(input, kKeyword, sizeof kKeyword - 1) == 0) abort();
  return 0;
}
