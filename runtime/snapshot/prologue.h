// What a program does before it first looks at its input is the same in every run: it loads its
// locale, parses its options and reads its settings. That can cost more than the rest, so the
// snapshot waits for the end of it, as if the author had put __AFL_INIT() there.
//
// Until then the kernel's syscall user dispatch turns every call into SIGSYS. Unlike a seccomp
// filter, it can be switched off again.
#pragma once

#include <sys/stat.h>

#include "runtime/snapshot/call.h"

// `input` is the input's file. Returns false if the system cannot watch calls.
bool adarare_start_prologue(const struct stat* input);
bool adarare_is_from_prologue(const siginfo_t* info);

// Performs the call if it neither concerns the input nor has an effect outside the process.
// Otherwise it ends the prologue, sets the context to make the call again, and returns false.
bool adarare_continue_prologue(const siginfo_t* info, ucontext_t* context);
