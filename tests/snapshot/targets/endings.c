// Ways for a process to end. Most let two runs pass first.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "driver.h"

static const char* name;

static void* wait_forever(void* unused) {
  for (;;) pause();
  return unused;
}

static void leave(int number) { _exit(number); }

static void aborts(void) { abort(); }
static void faults(void) { *(volatile int*)run_number() = 1; }
static void terminates(void) { raise(SIGTERM); }
static void raises_sigsys(void) { raise(SIGSYS); }

static void overflows_without_alternate_stack(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave, .sa_flags = SA_ONSTACK}, NULL);
  overflow_stack();
}

static void forks(void) { SHOW(fork()); }
static void spawns(void) { SHOW(system("true")); }
static void executes(void) { execl("/bin/true", "true", NULL); }
static void starts_thread(void) { pthread_create(&(pthread_t){0}, NULL, wait_forever, NULL); }

static void lowers_limit(void) { SHOW(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0})); }
static void renames_itself(void) { SHOW(prctl(PR_SET_NAME, "other")); }

static void protects_old_page(void) {
  static _Alignas(1 << 16) char page[1 << 16];
  SHOW(mprotect(page, sizeof page, PROT_READ));
}

static void protects_grown_stack(void) {
  char* deep = __builtin_alloca(1 << 20);
  deep[0] = 1;
  void* page = (void*)((long)(deep + (1 << 17)) & -(long)getpagesize());
  SHOW(mprotect(page, 1, PROT_READ));
}

static void grows_heap_too_far(void) { SHOW(sbrk(1L << 30) == (void*)-1); }

static void deny(int call) {
  struct sock_filter code[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code});
}

void before_snapshot(void) {
  if (strcmp(name, "has_thread") == 0) starts_thread();
  if (strcmp(name, "lacks_seccomp") == 0) deny(SYS_seccomp);
  if (strcmp(name, "lacks_close_range") == 0) deny(SYS_close_range);
  if (strcmp(name, "has_shadow") == 0) {
    mmap(NULL, 1L << 36, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
         0);
  }
}

int main(int argc, char** argv) {
  static const struct Case kCases[] = {CASE(aborts),
                                       CASE(faults),
                                       CASE(terminates),
                                       CASE(raises_sigsys),
                                       CASE(overflow_stack),
                                       CASE(overflows_without_alternate_stack),
                                       CASE(forks),
                                       CASE(spawns),
                                       CASE(executes),
                                       CASE(starts_thread),
                                       CASE(lowers_limit),
                                       CASE(renames_itself),
                                       CASE(protects_old_page),
                                       CASE(protects_grown_stack),
                                       CASE(grows_heap_too_far),
                                       {NULL, NULL}};
  name = argv[argc - 1];
  start_runs();
  return run_number() < 2 ? 0 : run_case(kCases, name);
}
