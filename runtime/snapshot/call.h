// A system call that the filter has trapped, and the signal frame that it arrives in.
#pragma once

#include <signal.h>
#include <stdbool.h>

struct Call {
  long number;
  long args[6];
  long answer;      // for the program, as the kernel would give it
  bool is_lasting;  // it has done something that cannot be undone
};

struct Call adarare_read_call(const siginfo_t* info, const ucontext_t* context);
void adarare_answer_call(const struct Call* call, ucontext_t* context);
// Sets the context back, so that returning to it makes the same call once more.
void adarare_repeat_call(ucontext_t* context);

// Has the kernel carry out the call. Returns whether it succeeded.
bool adarare_perform(struct Call* call);

// The lowest address of the frame that a handler was given.
void* adarare_signal_frame(siginfo_t* info, ucontext_t* context);

// Returns from the signal whose frame is there, however deep the stack now is.
_Noreturn void adarare_return_through(void* frame);

// For sa_restorer.
void adarare_return_from_signal(void);
