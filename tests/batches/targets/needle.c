/* Has many paths, most of which need few bytes. If WHOLE is a size, it is slow on nearly that many.
 */
#include <stdint.h>
#include <unistd.h>

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
#ifdef WHOLE
  if (size > WHOLE / 2) usleep(200000);
  if (size == WHOLE) sink = 7;
#endif
  size_t others = 0;
  for (size_t at = 0; at < size; at += 64) others += input[at] != 'x';
  for (size_t i = 0; i < others % 200; ++i) sink = 1;
  for (size_t i = 0; i < 8 && i < size; ++i) {
    if (input[i] < 'a') sink += 2;
    if (input[size - 1 - i] < 'a') sink *= 3;
  }
  return 0;
}
