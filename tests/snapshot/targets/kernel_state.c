// State that the kernel keeps for a process.
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "driver.h"

static volatile sig_atomic_t caught;
static sigjmp_buf escape;

static void count(int number) { caught += number; }
static void jump(int number) { siglongjmp(escape, number); }
static void leave(int number) { exit(number); }

static void handle(int number, void (*handler)(int), int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
  sigfillset(&action.sa_mask);
  sigaction(number, &action, &old);
  SHOW(old.sa_handler == SIG_DFL);
}

static sigset_t block_all(void) {
  sigset_t all, old;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &old);
  SHOW(sigismember(&old, SIGUSR1));
  return all;
}

static void leaked_descriptors(void) {
  for (int i = 0; i < 20; ++i) SHOW(open("/dev/null", O_RDONLY));
  SHOW(fcntl(0, F_DUPFD, 500));
  SHOW(fcntl(100, F_GETFD));
  dup2(0, 100);
}

static void standard_streams(void) {
  SHOW(fcntl(0, F_GETFD));
  SHOW(fcntl(2, F_GETFD));
  SHOW(fcntl(1, F_GETFD));
  fcntl(1, F_SETFD, FD_CLOEXEC);
  close(0);
  SHOW(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup3(0, 2, O_CLOEXEC);
  if (freopen("/dev/null", "w", stdout) != NULL) puts("unseen");
}

static void closing_everything(void) {
  dup3(1, 196, O_CLOEXEC);
  start_runs();
  SHOW(write(196, "kept\n", 5));
  SHOW(fcntl(196, F_GETFD));
  fflush(stdout);
  for (int number = 0; number < 300; ++number) close(number);
}

static void attributes(void) {
  char folder[4096];
  struct rlimit limit;
  puts(getcwd(folder, sizeof folder));
  SHOW(chdir(".."));
  SHOW(umask(0777));
  SHOW(getrlimit(RLIMIT_NOFILE, &limit));
  SHOW(limit.rlim_cur);
}

static void timers(void) {
  struct itimerval old;
  SHOW(alarm(100));
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, 0}, {100, 0}}, &old);
  SHOW(old.it_value.tv_sec);
}

static void handlers(void) {
  handle(SIGUSR1, count, 0);
  handle(SIGPIPE, SIG_IGN, 0);
  handle(SIGSYS, count, 0);
  raise(SIGUSR1);
  raise(SIGPIPE);
  raise(SIGSYS);
  SHOW(caught);
  SHOW(signal(SIGKILL, count) == SIG_ERR);
}

static void earlier_handlers(void) {
  handle(SIGUSR1, count, SA_RESETHAND);
  handle(SIGUSR2, leave, 0);
  handle(SIGHUP, count, 0);
  start_runs();
  raise(SIGUSR1);
  raise(SIGHUP);
  SHOW(caught);
  handle(SIGHUP, SIG_DFL, 0);
  raise(SIGUSR2);
}

static void pending_signals(void) {
  sigset_t pending;
  block_all();
  sigpending(&pending);
  SHOW(sigisemptyset(&pending));
  raise(SIGTERM);
  kill(getpid(), SIGRTMIN);
  kill(getpid(), SIGRTMIN);
}

static void jumping_out(void) {
  handle(SIGSEGV, jump, 0);
  for (volatile int i = 0; i < 3; ++i) {
    if (sigsetjmp(escape, 1) == 0) *(volatile int*)(long)caught = 1;
    SHOW(i);
  }
}

static void sleeping(void) {
  sigset_t mask = block_all();
  sigdelset(&mask, SIGALRM);
  handle(SIGALRM, jump, 0);
  ualarm(100, 0);
  if (sigsetjmp(escape, 1) == 0) sigsuspend(&mask);
  handle(SIGALRM, leave, 0);
  ualarm(100, 0);
  pselect(0, NULL, NULL, NULL, NULL, &mask);
}

static void alternate_stack(void) {
  stack_t old;
  handle(SIGSEGV, leave, SA_ONSTACK);
  sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, &old);
  SHOW(old.ss_flags);
  overflow_stack();
}

int main(int argc, char** argv) {
  static const struct Case kCases[] = {
      CASE(leaked_descriptors), CASE(standard_streams), CASE(closing_everything),
      CASE(attributes),         CASE(timers),           CASE(handlers),
      CASE(earlier_handlers),   CASE(pending_signals),  CASE(jumping_out),
      CASE(sleeping),           CASE(alternate_stack),  {NULL, NULL}};
  return run_case(kCases, argv[argc - 1]);
}
