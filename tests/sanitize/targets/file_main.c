// Gives a harness the file that its argument names, which must end in .dat.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
  FILE* file = argc == 2 && strstr(argv[1], ".dat") != NULL ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return 1;
  uint8_t data[64];
  const size_t size = fread(data, 1, sizeof data, file);
  fclose(file);
  return LLVMFuzzerTestOneInput(data, size);
}
