// What the runtime needs of the system, without libc. A program, a preloaded library or a sanitizer
// may replace any of libc's functions with one that is instrumented, or that does something else.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

// Returns the kernel's answer, in which an error is -errno. It leaves errno alone.
long adarare_syscall(long number, long a, long b, long c, long d, long e, long f);

// The address that the kernel sees those calls come from.
extern const char adarare_syscall_site[];

// Takes the call's name and up to six arguments, which may be pointers.
#define SYSCALL(...) SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSCALL_PADDED(name, a, b, c, d, e, f, ...) \
  adarare_syscall(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline int has_failed(long answer) { return answer < 0 && answer > -4096; }

// A constructor whose priority is five digits. Compilers warn of priorities this early.
#define RUN_AT_START(function, priority)                                                          \
  __attribute__((used, section(".init_array." priority))) static void (*function##_entry)(void) = \
      function

void adarare_copy(void* to, const void* from, size_t size);
void adarare_zero(void* start, size_t size);

// The number in that variable, or -1 if it is unset or is not all digits.
long adarare_number_in_variable(const char* name);
