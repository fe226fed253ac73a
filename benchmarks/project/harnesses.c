// Twenty harnesses for the stb libraries (Debian's libstb-dev) in one program, so that one link
// makes a large project. STB_HARNESS chooses one, and STB_CHANNELS varies it. As in most projects,
// a few are deep and many are soon exhausted. Link with -lm and -fsanitize=fuzzer.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define STBI_MAX_DIMENSIONS 256
#define STBI_NO_STDIO
#define STB_C_LEXER_IMPLEMENTATION
#define STB_DIVIDE_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_divide.h>
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_rect_pack.h>

enum { kDecoders = 9, kWriters = 5, kLargestInput = 1 << 14, kSide = 8 };

static int harness;
static int channels;  // From 0, which keeps the image's own, to 4.
static volatile double result;
// Zeros follow the input, so that the harnesses which need a fixed size can take any.
static unsigned char input[kLargestInput + 1];

static void decode(int size) {
  static int (*const kTests[kDecoders])(stbi__context*) = {
      stbi__jpeg_test, stbi__png_test, stbi__bmp_test, stbi__gif_test, stbi__psd_test,
      stbi__pic_test,  stbi__pnm_test, stbi__hdr_test, stbi__tga_test};
  stbi__context context;
  stbi__start_mem(&context, input, size);
  if (!kTests[harness](&context)) return;
  int width = 0;
  int height = 0;
  stbi_image_free(stbi_load_from_memory(input, size, &width, &height, NULL, channels));
}

static void discard(void* context, void* bytes, int size) { result += size; }

static void encode(int writer) {
  const int width = 1 + input[0] % kSide;
  const int height = 1 + input[1] % kSide;
  const int depth = 1 + channels % 4;
  float light[kSide * kSide * 4];
  for (int i = 0; i < kSide * kSide * 4; ++i) light[i] = input[i];
  if (writer == 0) stbi_write_png_to_func(discard, NULL, width, height, depth, input, 0);
  if (writer == 1) stbi_write_bmp_to_func(discard, NULL, width, height, depth, input);
  if (writer == 2) stbi_write_tga_to_func(discard, NULL, width, height, depth, input);
  if (writer == 3) stbi_write_hdr_to_func(discard, NULL, width, height, depth, light);
  if (writer == 4) stbi_write_jpg_to_func(discard, NULL, width, height, depth, input, input[2]);
}

static void lex(int size) {
  static char strings[kLargestInput];
  stb_lexer lexer;
  stb_c_lexer_init(&lexer, (char*)input, (char*)input + size, strings, sizeof strings);
  for (int tokens = 0; tokens < size && stb_c_lexer_get_token(&lexer); ++tokens) result += 1;
}

static void pack(void) {
  enum { kCount = 32 };
  stbrp_context context;
  stbrp_node nodes[kCount];
  stbrp_rect rects[kCount];
  for (int i = 0; i < kCount; ++i) rects[i] = (stbrp_rect){i, input[2 * i], input[2 * i + 1]};
  stbrp_init_target(&context, 512, 512, nodes, kCount);
  stbrp_setup_heuristic(&context, channels % 2);
  result += stbrp_pack_rects(&context, rects, kCount);
}

static void run_other(int other, int size) {
  static char output[1 << 16];
  const float point = (float)input[0] / 16;
  if (other == 0) stbi_zlib_decode_buffer(output, sizeof output, (char*)input, size);
  if (other == 1) lex(size);
  if (other == 2) pack();
  if (other == 3)
    stb_compress_dxt_block((unsigned char*)output, input, channels % 2, input[64] % 4);
  if (other == 4) result += stb_perlin_ridge_noise3(point, point, 1, 2, 0.5F, 1, input[1] % 8);
  if (other == 5 && input[1]) result += stb_div_eucl((int8_t)input[0], (int8_t)input[1]);
}

static int number_in(const char* variable) {
  const char* text = getenv(variable);
  if (text == NULL) abort();
  return (int)strtol(text, NULL, 10);
}

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  harness = number_in("STB_HARNESS");
  channels = number_in("STB_CHANNELS");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > kLargestInput) return 0;
  memcpy(input, data, size);
  if (harness < kDecoders) {
    decode((int)size);
  } else if (harness < kDecoders + kWriters) {
    encode(harness - kDecoders);
  } else {
    run_other(harness - kDecoders - kWriters, (int)size);
  }
  memset(input, 0, size);
  return 0;
}
