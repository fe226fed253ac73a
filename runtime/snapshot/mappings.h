// Follows what a run does to the address space, and undoes it.
#pragma once

#include "runtime/snapshot/call.h"

void adarare_save_mappings(void);
void adarare_restore_mappings(void);

// For mmap, mremap, munmap, mprotect and madvise.
void adarare_handle_mapping_call(struct Call* call);
void adarare_handle_brk(struct Call* call);
