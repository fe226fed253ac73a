// Each choice meets a fault under a handler of the program's own. Capital letters are no bugs:
// the program recovers, or ends as it means to.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { kPage = 4096 };

static int* volatile nowhere;
static volatile int is_endless = 1;
static _Alignas(kPage) volatile char guarded[kPage];
static struct sigaction earlier;
static sigjmp_buf recovery;

// These are the handlers that real programs have, safe or not.
// NOLINTBEGIN(bugprone-signal-handler)
static void reset(int number) { signal(number, SIG_DFL); }

static void raise_again(int number) {
  reset(number);
  raise(number);
}

static void give_up(int number) { abort(); }
static void fault_again(int number) { *nowhere = number; }
static void leave(int number) { exit(number); }
static void leave_at_once(int number) { _exit(number); }
static void jump(int number) { siglongjmp(recovery, number); }
// NOLINTEND(bugprone-signal-handler)

// As a garbage collector's write barrier does.
static void unguard(int number, siginfo_t* info, void* context) {
  if (info->si_addr == guarded) {
    mprotect((void*)guarded, kPage, PROT_READ | PROT_WRITE);
  } else {
    earlier.sa_handler(number);
  }
}

static void write_through_barrier(void) {
  signal(SIGSEGV, raise_again);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = unguard, .sa_flags = SA_SIGINFO},
            &earlier);
  mprotect((void*)guarded, kPage, PROT_READ);
  guarded[0] = 1;
}

static void probe(void) {
  signal(SIGSEGV, jump);
  if (sigsetjmp(recovery, 1) == 0) *nowhere = 0;
}

static void catch_overflow(void) {
  static char memory[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_at_once, .sa_flags = SA_ONSTACK},
            NULL);
}

static int descend(void) { return is_endless ? descend() + is_endless : 0; } /* descend */

static void* catch_overflow_in_thread(void* unused) {
  catch_overflow();
  exit(descend());
}

int main(void) {
  const int choice = getchar();
  pthread_t thread;
  if (choice == 'T' && pthread_create(&thread, NULL, catch_overflow_in_thread, NULL) == 0) {
    pthread_join(thread, NULL);
  }
  if (choice == 'A' || choice == 'x') signal(SIGABRT, leave);
  if (choice == 'r') signal(SIGSEGV, raise_again);
  if (choice == 'a') signal(SIGSEGV, give_up);
  if (choice == 'f') signal(SIGSEGV, fault_again);
  if (choice == 'd') signal(SIGSEGV, reset);
  if (choice == 'o' || choice == 'x') signal(SIGSEGV, leave);
  if (choice == 'q') signal(SIGSEGV, leave_at_once);
  if (choice == 'O') catch_overflow();
  if (choice == 'p' || choice == 'P') write_through_barrier();
  if (choice == 'j' || choice == 'J') probe();

  if (choice == 'r') nowhere[1] = 1; /* raised */
  if (choice == 'a') nowhere[2] = 2; /* aborted */
  if (choice == 'f') nowhere[3] = 3; /* faulted */
  if (choice == 'd') nowhere[4] = 4; /* reset */
  if (choice == 'p') nowhere[5] = 5; /* passed */
  if (choice == 'j') abort();        /* jumped */
  if (choice == 'x') nowhere[6] = 6; /* left */
  if (choice == 'q') nowhere[7] = 7; /* quit */
  if (choice == 'A') abort();
  exit(choice == 'o' || choice == 'O' ? descend() : 0);
}
