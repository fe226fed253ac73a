#include <stdint.h>

#include "settings.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  settings_parse_text((const char*)data, size);
  return 0;
}
