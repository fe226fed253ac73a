// Preloaded into a target, so that it prints its stack in the form that the sanitizers use: when a
// plain signal kills it, when it exits with AFL_CRASH_EXITCODE, and when it is sent SIGPROF. A
// signal that a sanitizer handles is left to it, unless that would lose the stack.
// targets_handlers.cpp keeps the target's own handlers from hiding a crash.
#pragma once

#include <dlfcn.h>
#include <ucontext.h>

#include <array>
#include <csignal>

// A function of the C library that the target calls in its place.
#define ADARARE_INTERPOSED extern "C" __attribute__((visibility("default")))

namespace adarare::backtrace {

inline constexpr std::array kFaults = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

// False until our handlers are in place, and again once a report has begun.
inline bool is_watching = false;

// The function that the target would have called without us.
template <typename Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

inline int next_sigaction(int signal, const struct sigaction* action, struct sigaction* earlier) {
  return next_definition<decltype(next_sigaction)>("sigaction")(signal, action, earlier);
}

bool is_stack_overflow(int signal, const siginfo_t& info, ucontext_t context);

void report_and_die(int signal, siginfo_t* info, void* context);

// If the caller is within the target's handler of a fault, reports that fault and does not return.
void leave_targets_handler();

}  // namespace adarare::backtrace
