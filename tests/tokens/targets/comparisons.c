#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define TEN "0123456789"
#define LONG TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

static const struct {
  const char* word;
  int meaning;
} kKeywords[] = {{"select", 1}, {"insert", 2}, {"delete", 3}};

int main(int argc, char** argv) {
  char text[200] = {0};
  const unsigned char* bytes = (const unsigned char*)text;
  uint32_t word = 0;
  uint64_t wide = 0;
  if (!fread(text, 1, sizeof text - 1, stdin)) return 1;
  memcpy(&word, text, sizeof word);
  memcpy(&wide, text, sizeof wide);

  if (word == 0xcafebabe) puts("class file");
  if (wide == 0x0102030405060708) puts("wide");
  if ((bytes[8] << 8 | bytes[11]) == 0xffd8) puts("marker");
  switch (text[12]) {
    case '{':
      puts("object");
      break;
    case '[':
      putchar('[');
      break;
    case '"':
      fflush(stdout);
  }
  if (!strcmp(text, "whole")) puts("string");
  if (!strncasecmp(text, "prefix and more", 6)) puts("start");
  if (!memcmp(text, "PK\0\4", 4)) puts("archive");
  if (strstr(text, argc > 1 ? "needle" : "pin")) puts("found");
  if (!strcmp(text, LONG)) puts("long");
  for (int i = 0; i < argc && i < 3; ++i) {
    if (!strcmp(text, kKeywords[i].word)) return kKeywords[i].meaning;
  }
  for (int i = 0; i != 0x4321; ++i) printf("%d", i);
  return 0;
}
