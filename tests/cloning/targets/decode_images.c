// Prints a digest of what stb_image makes of each file.
#include <stdlib.h>
#include <string.h>

// A damaged image can leave pixels unwritten. They must not depend on the heap's past.
static void* grow(void* old, size_t old_size, size_t size) {
  void* block = calloc(size, 1);
  if (block && old) memcpy(block, old, old_size < size ? old_size : size);
  if (block) free(old);
  return block;
}
#define STBI_MALLOC(size) calloc(size, 1)
#define STBI_REALLOC_SIZED grow
#define STBI_FREE free
#define STBI_MAX_DIMENSIONS 256
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    int width = 0, height = 0, channels = 0;
    stbi_uc* pixels = stbi_load(argv[i], &width, &height, &channels, 4);
    if (!pixels) {
      printf("refused: %s\n", stbi_failure_reason());
      continue;
    }
    unsigned digest = 0;
    for (int at = 0; at < width * height * 4; ++at) digest = digest * 31 + pixels[at];
    printf("%dx%dx%d %08x\n", width, height, channels, digest);
    free(pixels);
  }
  return 0;
}
