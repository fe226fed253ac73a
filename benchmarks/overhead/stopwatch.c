/* A mutator that stands in for the library that TIMED names, and passes a stock afl-fuzz's calls
 * on. At the end it prints the time spent in them, system calls included, for each execution. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void* library;
static double microseconds;
static double executions;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

#define RETURN_TIMED(name, ...)                                       \
  static __typeof__(name)* callback;                                  \
  if (!callback) callback = (__typeof__(name)*)dlsym(library, #name); \
  const double start = now();                                         \
  __auto_type result = callback(__VA_ARGS__);                         \
  microseconds += now() - start;                                      \
  return result

void* afl_custom_init(void* afl, unsigned seed) {
  library = dlopen(getenv("TIMED"), RTLD_NOW);
  RETURN_TIMED(afl_custom_init, afl, seed);
}

uint8_t afl_custom_queue_new_entry(void* data, const char* file, const char* parent) {
  RETURN_TIMED(afl_custom_queue_new_entry, data, file, parent);
}

uint8_t afl_custom_queue_get(void* data, const char* file) {
  RETURN_TIMED(afl_custom_queue_get, data, file);
}

uint32_t afl_custom_fuzz_count(void* data, const uint8_t* seed, size_t size) {
  RETURN_TIMED(afl_custom_fuzz_count, data, seed, size);
}

size_t afl_custom_fuzz(void* data, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  RETURN_TIMED(afl_custom_fuzz, data, seed, size, out, donor, donor_size, max_size);
}

size_t afl_custom_post_process(void* data, uint8_t* input, size_t size, uint8_t** out) {
  ++executions;
  RETURN_TIMED(afl_custom_post_process, data, input, size, out);
}

void afl_custom_deinit(void* data) {
  printf("%.2f microseconds for each execution\n", microseconds / executions);
}
