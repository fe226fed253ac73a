#pragma once

#include <stddef.h>
#include <stdint.h>

/* Built without instrumentation, so that no fuzzer can find the inputs that it knows.
 * Returns whether the input starts with the key, or is the slow one. */
int witness(const uint8_t* data, size_t size);
