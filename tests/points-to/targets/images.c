// A real program: encodes an image in four formats, and decodes each from memory and from a stream.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { kSide = 16, kChannels = 3, kFormats = 4 };

static void append(void* file, void* data, int size) { fwrite(data, 1, size, file); }

int main(void) {
  unsigned char pixels[kSide * kSide * kChannels];
  for (size_t i = 0; i < sizeof pixels; ++i) pixels[i] = i * i / 7;

  for (int format = 0; format < kFormats; ++format) {
    FILE* file = tmpfile();
    if (format == 0) stbi_write_png_to_func(append, file, kSide, kSide, kChannels, pixels, 0);
    if (format == 1) stbi_write_jpg_to_func(append, file, kSide, kSide, kChannels, pixels, 80);
    if (format == 2) stbi_write_bmp_to_func(append, file, kSide, kSide, kChannels, pixels);
    if (format == 3) stbi_write_tga_to_func(append, file, kSide, kSide, kChannels, pixels);

    unsigned char encoded[4096];
    int width, height, channels;
    rewind(file);
    const int size = fread(encoded, 1, sizeof encoded, file);
    rewind(file);
    void* from_stream = stbi_load_from_file(file, &width, &height, &channels, 4);
    void* from_memory = stbi_load_from_memory(encoded, size, &width, &height, &channels, 0);
    if (from_stream == NULL || from_memory == NULL) return 1;
    stbi_image_free(from_stream);
    stbi_image_free(from_memory);
    fclose(file);
  }
}
