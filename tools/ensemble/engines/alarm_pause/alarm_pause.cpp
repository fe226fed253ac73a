// Preloaded into a fuzzer that looks for hangs whenever its real-time timer fires, as libFuzzer
// does. If such a process is just stopped, the timer fires as it continues, and the input that was
// running seems to have hung. With this library, SIGTSTP stops it with the timer off, and the input
// gets a whole timeout more before the timer next fires.
//
// The system calls are raw, because a sanitizer's wrappers would doubt our uninstrumented memory.
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

time_t timeout_seconds = 1;

void stop_without_timer(int /*signal*/) {
  const int saved_errno = errno;
  const itimerval off{};
  itimerval timer{};
  syscall(SYS_setitimer, ITIMER_REAL, &off, &timer);
  syscall(SYS_tgkill, syscall(SYS_getpid), syscall(SYS_gettid), SIGSTOP);
  if (timerisset(&timer.it_interval)) timer.it_value = {timeout_seconds, 0};
  syscall(SYS_setitimer, ITIMER_REAL, &timer, nullptr);
  errno = saved_errno;
}

__attribute__((constructor)) void install_handler() {
  if (const char* seconds = std::getenv("ADARARE_INTERNAL_TIMEOUT_S")) {
    timeout_seconds = std::atol(seconds);
  }
  static struct sigaction action;
  action.sa_handler = stop_without_timer;
  action.sa_flags = SA_RESTART;
  sigaction(SIGTSTP, &action, nullptr);
}

}  // namespace
