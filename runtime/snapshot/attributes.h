// The working directory, the umask and the interval timers.
#pragma once

#include "runtime/snapshot/call.h"

bool adarare_save_attributes(void);
void adarare_restore_attributes(void);

// For chdir, fchdir, umask, alarm and setitimer.
void adarare_handle_attribute_call(struct Call* call);
