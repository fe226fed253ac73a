// The program's signal actions, mask and alternate stack.
//
// The kernel kills a process that is trapped while SIGSYS is blocked, so no mask ever holds it.
// The action for SIGSYS and the alternate stack stay ours, and the program's are only remembered.
#pragma once

#include <stdint.h>

#include "runtime/snapshot/call.h"

typedef uint64_t SignalSet;  // as the kernel has it
typedef void SignalHandler(int signal, siginfo_t* info, void* context);

static inline SignalSet signal_bit(int signal) { return 1ULL << (signal - 1); }

// Saves the program's actions. `on_sigsys` runs on our stack, with all signals blocked.
bool adarare_take_over_signals(SignalHandler* on_sigsys);

// `context` is that of the run's last call. The mask comes back with the snapshot's signal frame.
void adarare_restore_signals(const ucontext_t* context);
void adarare_discard_signals(SignalSet signals);

// For rt_sigaction, rt_sigprocmask and sigaltstack.
void adarare_handle_signal_call(struct Call* call, ucontext_t* context);

// Performs a call that may sleep, with the program's own mask.
void adarare_perform_interruptibly(struct Call* call, const ucontext_t* context);

// Does what the program has asked for with a SIGSYS that is not from our filter.
void adarare_forward_sigsys(siginfo_t* info, ucontext_t* context);
