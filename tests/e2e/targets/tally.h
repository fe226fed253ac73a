/* Counts what a target is given, in a file that the test reads. It is compiled without
 * instrumentation, so that counting adds no coverage. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A seed is one lineage's marker, repeated. Returns the lineage whose marker is the most frequent
 * in the input, or 0 if it has none. */
int tally(const uint8_t* input, size_t size);

/* A call that the optimiser cannot see through. Returns 0. */
int opaque(int value);
