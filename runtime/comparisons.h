// The runtime's side of docs/comparisons.md. libadarare/binary/comparison_format.h has the same
// layout for C++, with its meaning.
#pragma once

#include <stdint.h>

enum { kComparedBytes = 32, kBytesRecords = 2048, kIntegerRecords = 32768 };

struct RecordedIntegers {
  uint32_t site;
  uint32_t unused;
  uint64_t left;
  uint64_t right;
};

struct RecordedBytes {
  uint32_t site;
  uint16_t left_size;
  uint16_t right_size;
  uint8_t left[kComparedBytes];
  uint8_t right[kComparedBytes];
};

struct ComparisonArea {
  uint32_t integer_count;
  uint32_t bytes_count;
  struct RecordedBytes bytes[kBytesRecords];
  struct RecordedIntegers integers[kIntegerRecords];
  uint8_t armed[];  // by site
};

// The pass defines it, so that each site's byte has an address that is known at the link. Its
// address is null in a program that has no sites.
extern volatile struct ComparisonArea __adarare_comparisons
    __attribute__((weak, visibility("hidden")));
