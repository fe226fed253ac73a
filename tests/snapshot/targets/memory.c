// The heap, the stack and other mappings.
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "driver.h"

enum { kMegabyte = 1 << 20, kBlock = 100000 };

static void* map(void* address, size_t size, int flags) {
  return mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static char* check_and_fill(char* bytes, size_t size) {
  for (size_t i = 0; i < size; i += 512) {
    if (((volatile char*)bytes)[i]++ != 0) abort();
  }
  return bytes;
}

static void heap_addresses(void) {
  const char* start = sbrk(0);
  SHOW((char*)malloc(100) - start);
  SHOW((char*)malloc(kBlock) - start);
  SHOW((char*)malloc(kBlock) - start);
  SHOW((char*)sbrk(0) - start);
}

static void fresh_calloc(void) {
  for (long i = 0; i <= run_number() % 7; ++i) check_and_fill(calloc(1, kBlock), kBlock);
}

static void trimmed_heap(void) {
  char* blocks[8];
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 8; ++i) blocks[i] = check_and_fill(calloc(1, kBlock), kBlock);
    for (int i = 0; i < 8; ++i) free(blocks[i]);
  }
}

static void break_below_snapshot(void) {
  puts("The buffer for this line is below what is given back.");
  char* own = memset(sbrk(kMegabyte), 1, kMegabyte);
  start_runs();
  SHOW(own[kMegabyte - 1]);
  SHOW(brk(own + kBlock));
  SHOW(brk(own + kMegabyte));
  check_and_fill(own + kMegabyte / 2, kMegabyte / 2);
}

static void leaks(void) {
  check_and_fill(calloc(1, kMegabyte), 1 << 14);
  check_and_fill(calloc(1, kBlock), kBlock);
  char* mapping = check_and_fill(map(NULL, kMegabyte, 0), 1 << 14);
  munmap(mapping + kMegabyte / 4, kMegabyte / 4);
  mprotect(mapping, kMegabyte / 8, PROT_READ);
  madvise(mapping + kMegabyte / 2, kMegabyte / 4, MADV_DONTNEED);
  check_and_fill(realloc(calloc(1, kMegabyte), 4 * kMegabyte) + kMegabyte + kBlock, 1 << 14);
}

static void fixed_mappings(void) {
  char* wanted = (char*)(1L << 36);
  SHOW(map(wanted, kMegabyte, MAP_FIXED_NOREPLACE) == wanted);
  check_and_fill(wanted, 1 << 14);
  for (int i = 0; i < 5000; ++i) map(NULL, 1, 0);
}

// An array that it has not initialised shows what is left on the stack.
__attribute__((noinline)) static void descend(long depth) {
  char frame[1 << 16];
  __asm__("" : "=m"(frame));
  if (depth == 0) return;
  if (frame[0] == 'x') abort();
  memset(frame, 'x', sizeof frame);
  descend(depth - 1);
  __asm__("" : : "m"(frame));
}

static void deep_stack(void) { descend(10 + 10 * (run_number() % 5)); }

__attribute__((noinline)) static long sum_around_snapshot(int depth) {
  volatile long local = depth;
  if (depth == 0) start_runs();
  const long sum = local + (depth == 0 ? 0 : sum_around_snapshot(depth - 1));
  local = -1;
  return sum;
}

static void deep_snapshot(void) {
  char* early = strdup("early");
  char* large = memset(malloc(kMegabyte), 1, kMegabyte);
  printf("buffered ");
  SHOW(sum_around_snapshot(1000));
  SHOW(early[0]++);
  SHOW(large[run_number() * 5000]++);
  free(early);
}

static void one_large_run(void) {
  static char large[16 * kMegabyte];
  if (run_number() == 3) check_and_fill(large, sizeof large);
}

static void all_large_runs(void) {
  static char large[16 * kMegabyte];
  check_and_fill(large, sizeof large);
}

static void address_limit(void) {
  long pages = 0;
  memset(malloc(16 * kMegabyte), 1, 16 * kMegabyte);
  if (fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) != 1) abort();
  const struct rlimit limit = {pages * getpagesize() + 8 * kMegabyte, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  start_runs();
  SHOW(map(NULL, 7 * kMegabyte, 0) != MAP_FAILED);
  SHOW(map(NULL, 2 * kMegabyte, 0) != MAP_FAILED);
}

int main(int argc, char** argv) {
  static const struct Case kCases[] = {
      CASE(heap_addresses), CASE(fresh_calloc),   CASE(trimmed_heap),  CASE(break_below_snapshot),
      CASE(leaks),          CASE(fixed_mappings), CASE(deep_stack),    CASE(deep_snapshot),
      CASE(one_large_run),  CASE(all_large_runs), CASE(address_limit), {NULL, NULL}};
  return run_case(kCases, argv[argc - 1]);
}
