#include "settings.h"

#include <stdlib.h>
#include <string.h>

char* settings_title;

static void set_title(const char* value, size_t size) {
  free(settings_title);
  settings_title = malloc(size);
  if (settings_title == NULL) return;
  memcpy(settings_title, value, size);
  settings_title[size] = '\0';
}

int settings_parse_line(const char* line, size_t size) {
  const char* equals = memchr(line, '=', size);
  if (equals == NULL || line[0] == '#') return 0;
  const size_t name_size = (size_t)(equals - line);
  if (name_size == 5 && memcmp(line, "title", 5) == 0) set_title(equals + 1, size - 6);
  return 1;
}

int settings_parse_text(const char* text, size_t size) {
  int found = 0;
  size_t start = 0;
  for (size_t end = 0; end < size; ++end) {
    if (text[end] != '\n') continue;
    found += settings_parse_line(text + start, end - start);
    start = end + 1;
  }
  return found;
}

size_t settings_quote(const char* value, char* quoted, size_t room) {
  size_t size = 0;
  for (; *value != '\0'; ++value) {
    if (size + 2 > room) return 0;
    if (*value == '\n' || *value == '\\') quoted[size++] = '\\';
    quoted[size++] = *value;
  }
  return size;
}
