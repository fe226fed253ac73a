#include "driver.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/snapshot/snapshot.h"
#include "runtime/system.h"

struct Record {
  long runs;
  enum BatchObstacle refusal;
  struct RunEnd end;
};

static volatile struct Record* record;
static long wanted_runs;

int __real_main(int argc, char** argv);

long run_number(void) { return record == NULL ? 0 : record->runs; }

void overflow_stack(void) {
  for (;;) *(volatile char*)__builtin_alloca(1024) = 1;
}

static void stop_if_done(void) {
  if (record->runs == wanted_runs) SYSCALL(exit_group, 0);
}

static void note_refusal(enum BatchObstacle obstacle) { record->refusal = obstacle; }

static void note_end(const struct RunEnd* end) {
  record->end = *end;
  ++record->runs;
}

static _Noreturn void report(pid_t child) {
  int status = 0;
  struct rusage usage;
  wait4(child, &status, 0, &usage);
  fprintf(stderr,
          "{\"runs\": %ld, \"refusal\": %d, \"status\": %d, \"obstacle\": %d, \"call\": %ld, "
          "\"signal\": %d, \"peak_kb\": %ld, \"faults\": %ld}\n",
          record->runs, record->refusal, record->end.exit_status, record->end.obstacle,
          record->end.call, WIFSIGNALED(status) ? WTERMSIG(status) : 0, usage.ru_maxrss,
          usage.ru_minflt);
  _exit(0);
}

// A program may define this, to act between the fork and the snapshot.
__attribute__((weak)) void before_snapshot(void) {}

void start_runs(void) {
  if (getenv("RUNS") == NULL) return;
  wanted_runs = atol(getenv("RUNS"));
  record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t child = fork();
  if (child != 0) report(child);
  before_snapshot();
  static const struct RunHooks kHooks = {stop_if_done, note_end, note_refusal};
  struct stat input;
  const int has_input = getenv("INPUT") != NULL && stat(getenv("INPUT"), &input) == 0;
  adarare_take_snapshot(&kHooks, has_input ? &input : NULL);
}

int __wrap_main(int argc, char** argv) {
  const struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const struct rlimit usual_stack = {8 << 20, 8 << 20};
  setrlimit(RLIMIT_STACK, &usual_stack);
  if (getenv("DEFERRED") == NULL) start_runs();
  return __real_main(argc, argv);
}
