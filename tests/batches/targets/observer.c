/* Notes how a target is run, in the file OBSERVATIONS: one row for afl-fuzz's copy, and one for the
 * library's. It is compiled without instrumentation. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* This matches observed.py. */
static struct Row {
  uint64_t runs, least_size, most_size, has_variable, has_preload, address_limit, most_leaked,
      refusals, last_process, openings;
} * row;

static const char* habit;
static void* volatile leak;

int has_habit(const char* name) { return habit != NULL && strcmp(habit, name) == 0; }
int is_in_batch(void) { return getenv("ADARARE_INTERNAL_BATCH") != NULL; }

__attribute__((constructor(101))) static void open_rows(void) {
  const int file = open(getenv("OBSERVATIONS"), O_RDWR | O_CREAT, 0600);
  if (ftruncate(file, 2 * sizeof *row) != 0) abort();
  row = mmap(NULL, 2 * sizeof *row, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  row += is_in_batch();
  row->has_variable = getenv("FOR_THE_TARGET") != NULL;
  row->has_preload = dlsym(RTLD_DEFAULT, "preloaded") != NULL;
  habit = getenv("HABIT");
}

/* State that no snapshot can put back. */
int has_run_in_this_process(void) {
  const uint64_t last = row->last_process;
  row->last_process = getpid();
  return last == row->last_process;
}

FILE* __wrap_fopen(const char* path, const char* mode) {
  ++row->openings;
  return fdopen(open(path, O_RDONLY), mode);
}

static void* do_nothing(void* nothing) { return nothing; }

static void leak_a_block(void) {
  enum { kBlock = 32 << 10 };
  static uint64_t leaked;
  leak = malloc(kBlock);
  if (leak == NULL) {
    ++row->refusals;
    return;
  }
  memset(leak, 1, kBlock);
  leaked += kBlock;
  if (leaked > row->most_leaked) row->most_leaked = leaked;
}

void observe(const uint8_t* input, size_t size) {
  /* Some releases of AFL++'s driver warm a harness up before its loop. */
  if (size == 4 && memcmp(input, "##SI", 4) == 0) return;
  struct rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  row->address_limit = limit.rlim_cur;
  if (row->runs++ == 0 || size < row->least_size) row->least_size = size;
  if (size > row->most_size) row->most_size = size;

  pthread_t thread;
  if (has_habit("threads") && pthread_create(&thread, NULL, do_nothing, NULL) == 0) {
    pthread_join(thread, NULL);
  }
  if (has_habit("forks") && fork() == 0) _exit(0);
  if (has_habit("forks")) wait(NULL);
  if (has_habit("lasts")) setpgid(0, 0);
  if (has_habit("leaks") && is_in_batch()) leak_a_block();
}
