// Takes the place of main.c under -fsanitize=fuzzer.
#include <stddef.h>
#include <stdint.h>

#include "records.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size != 2) return 0;
  (void)(data[0] == 'h' ? load_header(data[1]) : load_trailer(data[1]));
  return 0;
}
