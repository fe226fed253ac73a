// The seccomp filter that turns the calls that must be followed into SIGSYS.
#pragma once

#include <signal.h>
#include <stdbool.h>

// The descriptors that are kept must all be open by now. The filter can never be removed.
bool adarare_install_filter(void);

bool adarare_is_from_filter(const siginfo_t* info);
