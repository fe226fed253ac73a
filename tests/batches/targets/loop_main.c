/* Gives a harness standard input, or the file that is named, in a short loop. */
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size);

int main(int argc, char** argv) {
  static uint8_t input[4096];
  while (__AFL_LOOP(100)) {
    const int file = argc > 1 ? open(argv[1], O_RDONLY) : dup(STDIN_FILENO);
    const ssize_t size = read(file, input, sizeof input);
    close(file);
    LLVMFuzzerTestOneInput(input, size);
  }
  return 0;
}
