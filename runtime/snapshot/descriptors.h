// Closes the descriptors that a run has opened, and puts back those that it has closed or replaced.
#pragma once

#include <stddef.h>

#include "runtime/batch_format.h"
#include "runtime/snapshot/call.h"

// The program's, a spare copy of each, and a few of our own.
enum { kMostDescriptors = 512 };

enum BatchObstacle adarare_save_descriptors(void);
void adarare_restore_descriptors(void);

// Opens a file where the program neither meets it nor can close it. Returns as a system call does.
long adarare_open_own(const char* path, int flags);

// The descriptors that outlast a run, in rising order. Returns -1 after the last.
int adarare_kept_descriptor(size_t index);

// For close, fcntl, dup2 and dup3, when their target is kept.
void adarare_handle_descriptor_call(struct Call* call);
