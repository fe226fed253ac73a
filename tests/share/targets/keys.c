/* Each capital as the first byte runs a function of its own, and '!' crashes. */
#include <stdint.h>
#include <stdlib.h>

#ifndef PREFIX
#define PREFIX key_
#endif
#define JOIN(prefix, letter) prefix##letter
#define NAME(prefix, letter) JOIN(prefix, letter)
#define EACH(DO) \
  DO(A) DO(B) DO(C) DO(D) DO(E) DO(F) DO(G) DO(H) DO(I) DO(J) DO(K) DO(L) DO(M) DO(N) DO(O) DO(P)

static const char* volatile sink;

#define DEFINE(letter) \
  __attribute__((noinline)) void NAME(PREFIX, letter)(void) { sink = #letter; }
EACH(DEFINE)

#define CALL(letter) \
  if (data[0] == (#letter)[0]) NAME(PREFIX, letter)();

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
#ifdef EXTRA
  if (data[0] == '+') sink = "extra";
#endif
  if (data[0] == '!') abort();
  EACH(CALL)
  return 0;
}
