// Lets the library make one of afl-fuzz's runs crash, so that afl-fuzz counts and saves an input
// that fails only on a sanitized build. The library includes this too.
#pragma once

// Holds the id of a segment with one 32-bit order. That is 0, or one more than the entry of the map
// that the run is to hit before it aborts.
#define ADARARE_RELAY_VARIABLE "ADARARE_INTERNAL_RELAY"

void adarare_attach_relay(void);

// At the start of each run.
void adarare_obey_relay(void);
