// The snapshot's own memory, which is never restored. Each part keeps what changes from run to run
// here, behind a static pointer that is set before the program's memory is saved.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct Range {
  uintptr_t start, end;
};

// Zeroed memory, or null. The soft RLIMIT_AS is raised by as much, if the hard limit allows.
void* adarare_map_own(size_t size);

bool adarare_open_arena(void);

// These are valid once the arena is open. The kernel lists its range as a mapping by itself.
struct Range adarare_arena(void);
struct Range adarare_signal_stack(void);
size_t adarare_page_size(void);
uintptr_t adarare_round_to_page(uintptr_t address);  // upwards

// Zeroed memory for a table of fixed size. The arena is made to hold them all.
void* adarare_allocate(size_t size);
