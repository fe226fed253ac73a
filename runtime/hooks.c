// Where the runtime enters a program. The wrapper has the linker send three calls here, and each
// goes straight on to the real function unless this is the library's copy.
#include <signal.h>
#include <sys/prctl.h>

#include "runtime/relay.h"
#include "runtime/snapshot/snapshot.h"
#include "runtime/system.h"
#include "runtime/worker.h"

#define REAL __attribute__((weak, visibility("default")))

typedef int Main(int argc, char** argv, char** environment);

int __real___libc_start_main(Main* main, int argc, char** argv, void* init, void* fini,
                             void* loader_fini, void* stack_end)
    __attribute__((visibility("default")));
void __real___afl_manual_init(void) REAL;
int __real___afl_persistent_loop(unsigned limit) REAL;

// Of mutator/server.c, if that is linked. It returns unless this copy is only to mutate.
void __adarare_serve_mutations(void) __attribute__((weak, visibility("hidden")));

static Main* programs_main;
static const struct BatchOrders* orders;
static bool is_tethered;
static bool is_in_main;
static long fork_server;  // its process id

// A fork server leads a session, so a run whose parent is outside that has been adopted.
static bool is_orphaned_run(void) {
  const long session = SYSCALL(getsid, 0);
  return session != SYSCALL(getpid) && session != SYSCALL(getsid, SYSCALL(getppid));
}

// afl-fuzz leaves its own copy of the target behind when it is killed. No signal comes for a parent
// that has died already.
static void tether(void) {
  if (!is_tethered) return;
  SYSCALL(prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (is_orphaned_run()) SYSCALL(exit_group, 0);
}

static void listen_to_library(void) {
  orders = adarare_attach_worker();
  const long fuzzer = adarare_number_in_variable(ADARARE_TETHER_VARIABLE);
  is_tethered = fuzzer >= 0 && fuzzer == SYSCALL(getppid);
  if (orders != NULL) {
    fork_server = SYSCALL(getpid);
  } else {
    adarare_attach_relay();
  }
  tether();
}
RUN_AT_START(listen_to_library, "00002");

static bool is_worker(void) { return orders != NULL && SYSCALL(getppid) == fork_server; }

static void end_run_of_main(const struct RunEnd* end) {
  if (end->obstacle != kBatchNoObstacle) adarare_report_obstacle(end->obstacle, end->call);
  if (end->obstacle != kBatchMakesTasks) adarare_end_run(end->exit_status == orders->crash_status);
}

static void refuse(enum BatchObstacle obstacle) { adarare_report_obstacle(obstacle, 0); }

// Both hooks that may follow the fork server's fork call this.
static void after_fork(bool may_have_prologue) {
  static const struct RunHooks kHooks = {adarare_begin_run, end_run_of_main, refuse};
  tether();
  adarare_obey_relay();
  if (!is_worker() || orders->is_persistent) return;
  fork_server = 0;
  adarare_start_worker();
  struct stat input;
  const bool waits = may_have_prologue && orders->skips_prologue && adarare_find_input(&input);
  adarare_take_snapshot(&kHooks, waits ? &input : NULL);
}

// This ends in a jump, and so adds no frame to a stack trace.
static int start_main(int argc, char** argv, char** environment) {
  is_in_main = true;
  after_fork(/*may_have_prologue=*/true);
  return programs_main(argc, argv, environment);
}

// In a static program this comes before libc can do anything.
int __wrap___libc_start_main(Main* main, int argc, char** argv, void* init, void* fini,
                             void* loader_fini, void* stack_end) {
  programs_main = main;
  return __real___libc_start_main(start_main, argc, argv, init, fini, loader_fini, stack_end);
}

// Where the program is ready for its first input, and so after LLVMFuzzerInitialize, on which a
// harness's mutator may rely.
static void serve_mutations(void) {
  static bool has_asked;
  if (!has_asked && __adarare_serve_mutations != NULL) __adarare_serve_mutations();
  has_asked = true;
}

// __AFL_INIT(). AFL++'s own constructor may come this way too.
void __wrap___afl_manual_init(void) {
  if (is_in_main) serve_mutations();
  __real___afl_manual_init();
  if (is_in_main) after_fork(/*may_have_prologue=*/false);
}

// __AFL_LOOP(limit). After that many runs the process ends, as its author asked.
int __wrap___afl_persistent_loop(unsigned limit) {
  static bool is_looping;
  static unsigned runs;
  if (is_looping) {
    adarare_end_run(/*has_crashed=*/false);
    if (++runs == limit) SYSCALL(exit_group, 0);
  } else if (is_worker() && orders->is_persistent) {
    adarare_start_worker();
    is_looping = true;
  } else {
    serve_mutations();
    const int goes_on = __real___afl_persistent_loop(limit);
    if (goes_on) adarare_obey_relay();
    return goes_on;
  }
  adarare_begin_run();
  return 1;
}
