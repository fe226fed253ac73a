/* A main for the engines' harness: reads the file that it is given, or else standard input. */
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

static void run_once(const char* path) {
  static uint8_t data[256];
  const int file = path ? open(path, O_RDONLY) : 0;
  const ssize_t size = read(file, data, sizeof data);
  if (path) {
    close(file);
    unlink(path); /* as gzip does */
  }
  if (size > 0) LLVMFuzzerTestOneInput(data, size);
}

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : NULL;
#ifdef PERSISTENT
  while (__AFL_LOOP(3)) run_once(path);
#else
  run_once(path);
#endif
  return 0;
}
