// A small library for the manual's walk through the routine. It reads lines of NAME=VALUE.
#pragma once

#include <stddef.h>

// The last value of "title", or null.
extern char* settings_title;

// Each returns how many settings it found.
int settings_parse_line(const char* line, size_t size);
int settings_parse_text(const char* text, size_t size);

// Returns the length of what it wrote, or 0 if `room` is too small.
size_t settings_quote(const char* value, char* quoted, size_t room);
