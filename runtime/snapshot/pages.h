// Puts back the contents of the private writable mappings.
//
// The process is a fresh fork, so its first write to any page faults and gives it a copy of its
// own, which /proc/self/pagemap shows. Only those dirty pages are restored. They stay dirty, so
// pagemap is read again only after a run in which the process has faulted.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "runtime/batch_format.h"

// Static variables keep the values that they have at this call.
enum BatchObstacle adarare_save_pages(void);

// After a failure the program cannot go on.
bool adarare_restore_pages(void);

// Asked at the end of each run. True if so many pages are dirty only from earlier runs that a new
// process would be faster.
bool adarare_has_stale_pages(void);

// Zeroes a page, without making it dirty if it is zero already.
void adarare_wipe_page(uintptr_t address);
