// Lets a build with ASan go on past a bad read that has been reported before. A report and a new
// process cost as much as a hundred runs, and in some programs most mutants make the same few bad
// reads. The fuzzed program has survived that read too. The library includes this, so it is both C
// and C++.
#pragma once

#include <stdint.h>

// Holds the id of a segment with these. Without it, every error is fatal.
#define ADARARE_REPEATS_VARIABLE "ADARARE_INTERNAL_REPEATS"

enum { kKnownReadSlots = 4096 };

struct Repeats {
  // The program writes these, and the library clears them before each run.
  uint32_t first_read;  // a key for the place and the kind of the run's first bad read. Never 0
  uint32_t passed;      // how many bad reads it has gone past. It does so for all, or for none
  // The library writes these.
  uint32_t is_strict;                     // it is to go past none
  uint32_t known_reads[kKnownReadSlots];  // each key in the slot of its remainder
};
