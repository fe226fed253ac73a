#include "runtime/snapshot/signals.h"

#include <errno.h>
#include <time.h>

#include "runtime/snapshot/arena.h"
#include "runtime/system.h"

enum { kLastSignal = 64, kHasRestorer = 0x04000000, kSmallestStack = 2048 };

// The kernel's struct sigaction, which is not libc's.
struct Action {
  union {
    sighandler_t plain;
    SignalHandler* with_info;
  } handler;
  unsigned long flags;
  void (*restorer)(void);
  SignalSet mask;
};

// What the program believes.
struct Settings {
  stack_t stack;
  struct Action actions[kLastSignal + 1];
};

struct Signals {
  struct Settings saved, current;
  SignalSet changed;
  SignalSet one_shot;  // saved actions that the kernel resets when it delivers the signal
};

static struct Signals* signals;

static SignalSet* mask_of(const ucontext_t* context) { return (SignalSet*)&context->uc_sigmask; }

static void set_mask(SignalSet mask) {
  SYSCALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof mask);
}

static bool has_stack(void) { return (signals->current.stack.ss_flags & SS_DISABLE) == 0; }

// A handler gets our alternate stack only if it would have had the program's.
static long install(int signal, struct Action action) {
  if (signal == SIGSYS) return 0;
  action.mask &= ~signal_bit(SIGSYS);
  if (!has_stack()) action.flags &= ~SA_ONSTACK;
  return SYSCALL(rt_sigaction, signal, &action, 0, sizeof(SignalSet));
}

static struct Action current_action(int signal) {
  struct Action action = signals->current.actions[signal];
  if (signal != SIGSYS && (action.flags & SA_RESETHAND)) {
    struct Action installed;
    SYSCALL(rt_sigaction, signal, 0, &installed, sizeof(SignalSet));
    action.handler = installed.handler;
  }
  return action;
}

bool adarare_take_over_signals(SignalHandler* on_sigsys) {
  signals = adarare_allocate(sizeof *signals);
  const struct Range range = adarare_signal_stack();
  const stack_t stack = {.ss_sp = (void*)range.start, .ss_size = range.end - range.start};
  if (SYSCALL(sigaltstack, &stack, &signals->current.stack) != 0) return false;
  for (int signal = 1; signal <= kLastSignal; ++signal) {
    struct Action* action = &signals->current.actions[signal];
    SYSCALL(rt_sigaction, signal, 0, action, sizeof(SignalSet));
    if (action->flags != 0 || action->mask != 0) install(signal, *action);
    if (action->flags & SA_RESETHAND) signals->one_shot |= signal_bit(signal);
  }
  adarare_copy(&signals->saved, &signals->current, sizeof(struct Settings));
  const struct Action ours = {{.with_info = on_sigsys},
                              SA_SIGINFO | SA_ONSTACK | kHasRestorer,
                              adarare_return_from_signal,
                              ~(SignalSet)0};
  const SignalSet sigsys = signal_bit(SIGSYS);
  return SYSCALL(rt_sigaction, SIGSYS, &ours, 0, sizeof sigsys) == 0 &&
         SYSCALL(rt_sigprocmask, SIG_UNBLOCK, &sigsys, 0, sizeof sigsys) == 0;
}

void adarare_discard_signals(SignalSet pending) {
  static const struct timespec kNoWait;
  while (SYSCALL(rt_sigtimedwait, &pending, 0, &kNoWait, sizeof pending) > 0) continue;
}

void adarare_restore_signals(const ucontext_t* context) {
  if (*mask_of(context) != 0) adarare_discard_signals(*mask_of(context));
  signals->current.stack = signals->saved.stack;
  for (SignalSet left = signals->changed | signals->one_shot; left != 0; left &= left - 1) {
    const int signal = __builtin_ctzll(left) + 1;
    signals->current.actions[signal] = signals->saved.actions[signal];
    install(signal, signals->saved.actions[signal]);
  }
  signals->changed = 0;
}

static long set_action(int signal, struct Action action) {
  const long answer = install(signal, action);
  if (answer != 0) return answer;
  signals->current.actions[signal] = action;
  signals->changed |= signal_bit(signal);
  return 0;
}

static long emulate_sigaction(int signal, const struct Action* action, struct Action* old) {
  if (signal < 1 || signal > kLastSignal) return -EINVAL;
  const struct Action before = current_action(signal);
  const long answer = action == NULL ? 0 : set_action(signal, *action);
  if (answer == 0 && old != NULL) *old = before;
  return answer;
}

// The mask in the context takes effect when our handler returns.
static long emulate_sigprocmask(int how, const SignalSet* set, SignalSet* old, SignalSet* mask) {
  const SignalSet before = *mask;
  if (set != NULL) {
    if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return -EINVAL;
    const SignalSet wanted = how == SIG_SETMASK ? *set
                             : how == SIG_BLOCK ? before | *set
                                                : before & ~*set;
    *mask = wanted & ~signal_bit(SIGSYS);
  }
  if (old != NULL) *old = before;
  return 0;
}

static long emulate_sigaltstack(const stack_t* stack, stack_t* old) {
  const stack_t before = signals->current.stack;
  if (stack != NULL) {
    const bool disables = (stack->ss_flags & SS_DISABLE) != 0;
    if (!disables && stack->ss_size < kSmallestStack) return -ENOMEM;
    signals->current.stack = disables ? (stack_t){.ss_flags = SS_DISABLE} : *stack;
    for (int signal = 1; signal <= kLastSignal; ++signal) {
      if (signals->current.actions[signal].flags & SA_ONSTACK) {
        set_action(signal, current_action(signal));
      }
    }
  }
  if (old != NULL) *old = before;
  return 0;
}

void adarare_handle_signal_call(struct Call* call, ucontext_t* context) {
  const long* args = call->args;
  if (call->number == SYS_sigaltstack) {
    call->answer = emulate_sigaltstack((const stack_t*)args[0], (stack_t*)args[1]);
  } else if (args[3] != sizeof(SignalSet)) {
    call->answer = -EINVAL;
  } else if (call->number == SYS_rt_sigaction) {
    call->answer =
        emulate_sigaction((int)args[0], (const struct Action*)args[1], (struct Action*)args[2]);
  } else {
    call->answer = emulate_sigprocmask((int)args[0], (const SignalSet*)args[1], (SignalSet*)args[2],
                                       mask_of(context));
  }
}

// The argument that points to the mask that a call sleeps with, or null.
static long* sleeping_mask(struct Call* call, long pair[2]) {
  switch (call->number) {
    case SYS_rt_sigsuspend:
      return &call->args[0];
    case SYS_ppoll:
      return &call->args[3];
    case SYS_epoll_pwait:
      return &call->args[4];
    case SYS_pselect6:  // Its last argument points to the mask's address and size.
      if (call->args[5] == 0) return NULL;
      adarare_copy(pair, (const void*)call->args[5], 2 * sizeof(long));
      call->args[5] = (long)pair;
      return &pair[0];
    default:
      return NULL;
  }
}

void adarare_perform_interruptibly(struct Call* call, const ucontext_t* context) {
  long pair[2];
  SignalSet mask;
  long* argument = sleeping_mask(call, pair);
  if (argument != NULL && *argument != 0) {
    mask = *(const SignalSet*)*argument & ~signal_bit(SIGSYS);
    *argument = (long)&mask;
  }
  set_mask(*mask_of(context));
  adarare_perform(call);
  set_mask(~(SignalSet)0);
}

void adarare_forward_sigsys(siginfo_t* info, ucontext_t* context) {
  const struct Action action = signals->current.actions[SIGSYS];
  if (action.handler.plain == SIG_IGN) return;
  set_mask((*mask_of(context) | action.mask) & ~signal_bit(SIGSYS));
  if (action.handler.plain == SIG_DFL) {
    SYSCALL(rt_sigaction, SIGSYS, &action, 0, sizeof(SignalSet));
    SYSCALL(kill, SYSCALL(getpid), SIGSYS);
  } else {
    action.handler.with_info(SIGSYS, info, context);
  }
}
