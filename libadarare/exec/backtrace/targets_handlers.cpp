// Many programs handle faults themselves: to say goodbye, or to go on, as a garbage collector does.
// Their handlers run as usual. But if one ends in a fatal signal, or exits after a bad access, the
// fault that it was called for is reported as though there had been no handler.
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "libadarare/exec/backtrace/handler.h"

namespace adarare::backtrace {
namespace {

// What the target asked for, for each signal that run_targets_handler() stands in for.
std::array<struct sigaction, NSIG> targets_actions;

// The thread's last call of such a handler. One that left by longjmp stays on record.
struct HandlerCall {
  uintptr_t return_address;  // 0 once it has returned.
  pid_t process;
  bool is_for_bad_access;
  sigjmp_buf failure;
};
__attribute__((tls_model("initial-exec"))) thread_local HandlerCall last_call;

__attribute__((noinline)) void call_handler(const struct sigaction& action, int signal,
                                            siginfo_t* info, void* context) {
  last_call.return_address = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  last_call.process = getpid();
  // The kernel, too, gives either kind of handler all three arguments.
  action.sa_sigaction(signal, info, context);
  last_call.return_address = 0;
}

void run_targets_handler(int signal, siginfo_t* info, void* context) {
  leave_targets_handler();
  const struct sigaction action = targets_actions[signal];
  if ((action.sa_flags & SA_RESETHAND) != 0) targets_actions[signal].sa_handler = SIG_DFL;
  // The kernel kills a process whose handler has no stack left. One that has brought its own means
  // to catch the overflow, and may exit as after any other bad input.
  const bool is_overflow = is_stack_overflow(signal, *info, *static_cast<ucontext_t*>(context));
  if (action.sa_handler == SIG_DFL || (is_overflow && (action.sa_flags & SA_ONSTACK) == 0)) {
    return report_and_die(signal, info, context);
  }
  last_call.is_for_bad_access = signal == SIGSEGV && info->si_code > 0 && !is_overflow;
  if (sigsetjmp(last_call.failure, 1) != 0) return report_and_die(signal, info, context);
  call_handler(action, signal, info, context);
}

// Puts run_targets_handler() in the place of the action that the target has just set.
void stand_in(int signal) {
  if (!is_watching || std::ranges::find(kFaults, signal) == kFaults.end()) return;
  struct sigaction action {};
  next_sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN || action.sa_sigaction == run_targets_handler) return;
  targets_actions[signal] = action;
  action.sa_sigaction = run_targets_handler;
  action.sa_flags = (action.sa_flags & SA_RESTART) | SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigdelset(&action.sa_mask, signal);
  next_sigaction(signal, &action, nullptr);
}

// The target must get its own action back, since it may restore it or pass a fault on to it.
void hide_stand_in(int signal, struct sigaction& earlier) {
  if (earlier.sa_sigaction == run_targets_handler) earlier = targets_actions[signal];
}

sighandler_t set_handler(const char* function, int signal, sighandler_t handler) {
  struct sigaction earlier {};
  earlier.sa_handler = next_definition<sighandler_t(int, sighandler_t)>(function)(signal, handler);
  hide_stand_in(signal, earlier);
  if (earlier.sa_handler != SIG_ERR) stand_in(signal);
  return earlier.sa_handler;
}

[[noreturn]] void end_process(const char* function, int status) {
  if (last_call.is_for_bad_access) leave_targets_handler();
  next_definition<void(int)>(function)(status);
  __builtin_unreachable();
}

}  // namespace

void leave_targets_handler() {
  // A child that the handler forked has a copy of the record, or shares it.
  if (last_call.return_address == 0 || last_call.process != getpid()) return;
  uintptr_t sought = std::exchange(last_call.return_address, 0);
  const auto look_at = [](_Unwind_Context* frame, void* address) {
    if (_Unwind_GetIP(frame) == *static_cast<uintptr_t*>(address)) siglongjmp(last_call.failure, 1);
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(look_at, &sought);
}

}  // namespace adarare::backtrace

using adarare::backtrace::end_process;
using adarare::backtrace::set_handler;

ADARARE_INTERPOSED int sigaction(int signal, const struct sigaction* action,
                                 struct sigaction* earlier) noexcept {
  if (adarare::backtrace::next_sigaction(signal, action, earlier) != 0) return -1;
  if (earlier != nullptr) adarare::backtrace::hide_stand_in(signal, *earlier);
  if (action != nullptr) adarare::backtrace::stand_in(signal);
  return 0;
}

ADARARE_INTERPOSED sighandler_t signal(int signal, sighandler_t handler) noexcept {
  return set_handler(__func__, signal, handler);
}

// This is signal() in a program that is compiled as strict C.
ADARARE_INTERPOSED sighandler_t __sysv_signal(int signal, sighandler_t handler) noexcept {
  return set_handler(__func__, signal, handler);
}

ADARARE_INTERPOSED void exit(int status) noexcept { end_process(__func__, status); }
ADARARE_INTERPOSED void _Exit(int status) noexcept { end_process(__func__, status); }
ADARARE_INTERPOSED void _exit(int status) { end_process(__func__, status); }
