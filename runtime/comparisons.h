// The runtime's side of docs/comparisons.md. libadarare/binary/comparison_format.h has the same
// layout for C++, with its meaning.
#pragma once

#include <stdint.h>

enum { kComparedBytes = 32, kBytesRecords = 2048, kIntegerRecords = 32768 };

// A site whose byte has this value is only gauged, and the byte is not counted down.
enum { kWatched = 255 };

struct RecordedIntegers {
  uint32_t site;
  uint32_t is_gain;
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

// Holds the id of the segment with the gauges.
#define ADARARE_GAUGES_VARIABLE "ADARARE_INTERNAL_GAUGES"

enum GaugeScale {
  kGaugeIsOff,
  kGaugeOfDistance,  // between the two sides, whichever is the greater
  kGaugeOfHeadroom,  // from the left up to the right, and 0 from there on
  kGaugeOfEntries,   // the left is an entry of a table, and the right their number
};

// What a site is to measure, and the least that it has come to in any run.
struct Gauge {
  uint64_t least;
  uint32_t first_entry;  // of its table, in entries_read
  uint8_t scale;
  uint8_t unused_bits;  // of the 64, above the operands
};

enum { kMostTableEntries = 1 << 22 };

struct GaugeArea {
  uint8_t entries_read[kMostTableEntries / 8];
  struct Gauge gauges[];  // by site
};

// In the record of a gain, this stands for an entry that no run had read.
#define ADARARE_NEW_ENTRY UINT64_MAX

// The pass defines it in a program, so that each site's byte has an address that is known at the
// link. Its address is null in a shared library, and under ADARARE_COMPARISONS=0.
extern volatile struct ComparisonArea __adarare_comparisons
    __attribute__((weak, visibility("hidden")));
