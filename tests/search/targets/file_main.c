/* Gives a harness the file that is named, or else standard input. */
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size);

int main(int argc, char** argv) {
  static uint8_t input[4096];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : stdin;
  return file == NULL ? 1 : LLVMFuzzerTestOneInput(input, fread(input, 1, sizeof input, file));
}
