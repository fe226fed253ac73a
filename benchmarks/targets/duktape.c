// Compiles one script with Duktape (Debian's duktape-dev), and does not run it. Build it with
// -I/usr/share/duktape /usr/share/duktape/duktape.c -lm, and afl_main.c or -fsanitize=fuzzer.
#include <stddef.h>
#include <stdint.h>

#include "duktape.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // A fresh heap each time, so that no input depends on the strings that earlier ones interned.
  duk_context* context = duk_create_heap_default();
  if (context == NULL) return 0;
  duk_pcompile_lstring(context, 0, (const char*)data, size);
  duk_destroy_heap(context);
  return 0;
}
