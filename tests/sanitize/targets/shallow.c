// Every input makes the same bad read. A sanitized run that gets past it creates $WENT_ON.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((weak)) int __asan_address_is_poisoned(const volatile void* address);

static volatile unsigned total;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  total += data[size];
  if (__asan_address_is_poisoned != NULL) close(creat(getenv("WENT_ON"), 0600));
  return 0;
}
