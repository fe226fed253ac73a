// How the library has a harness run its own mutator. docs/search.md describes it. The library
// includes this too, so it is both C and C++.
#pragma once

#include <stdint.h>

// In every program that speaks this version. Within a version, nothing in this file changes.
#define ADARARE_MUTATOR_MARK "##SIG_ADARARE_MUTATOR_1##"
// Holds the id of the segment with the desk. The library sets it for a copy that only mutates.
#define ADARARE_MUTATOR_VARIABLE "ADARARE_INTERNAL_MUTATOR"

enum {
  // A socket on which the two take turns, by sending one of the bytes below.
  kMutatorDescriptor = 194,
  kMutatorCapacity = 1 << 20,
};

enum MutatorTurn {
  // From the library.
  kMutatorMutates = 'm',  // `first` in place
  kMutatorCrosses = 'c',  // `first` and `second`, into `first`
  kMutatorGoesOn = 'g',   // `part` has been mutated
  // From the program.
  kMutatorIsDone = 'd',     // also once as it starts
  kMutatorNeedsHelp = 'h',  // it has called LLVMFuzzerMutate on `part`
};

struct MutatorInput {
  uint32_t size;
  uint32_t max_size;
  uint8_t bytes[kMutatorCapacity];
};

struct MutatorDesk {
  uint32_t can_mutate;
  uint32_t can_cross;
  uint32_t seed;
  struct MutatorInput first;
  struct MutatorInput second;
  struct MutatorInput part;
};
