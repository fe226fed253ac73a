/* Stands in for the library that WITNESSED names, and passes on the calls that it needs. At the end
 * it prints how many of that library's inputs afl-fuzz changed, and how many of them ran so. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PASS_ON(name, ...) ((__typeof__(name)*)dlsym(library, #name))(__VA_ARGS__)

static void* library;
static uint8_t made[1 << 20];
static size_t made_size;
static int changed, ran_changed;

void* afl_custom_init(void* afl, unsigned seed) {
  library = dlopen(getenv("WITNESSED"), RTLD_NOW);
  unsetenv("AFL_CUSTOM_MUTATOR_LIBRARY");
  return PASS_ON(afl_custom_init, afl, seed);
}

uint8_t afl_custom_queue_new_entry(void* data, const char* file, const char* parent) {
  return PASS_ON(afl_custom_queue_new_entry, data, file, parent);
}

uint8_t afl_custom_queue_get(void* data, const char* file) {
  return PASS_ON(afl_custom_queue_get, data, file);
}

uint32_t afl_custom_fuzz_count(void* data, const uint8_t* seed, size_t size) {
  return PASS_ON(afl_custom_fuzz_count, data, seed, size);
}

size_t afl_custom_fuzz(void* data, uint8_t* seed, size_t size, uint8_t** out, uint8_t* donor,
                       size_t donor_size, size_t max_size) {
  made_size = PASS_ON(afl_custom_fuzz, data, seed, size, out, donor, donor_size, max_size);
  memcpy(made, *out, made_size);
  return made_size;
}

size_t afl_custom_post_process(void* data, uint8_t* input, size_t size, uint8_t** out) {
  changed += memcmp(made, input, made_size) != 0;
  size = PASS_ON(afl_custom_post_process, data, input, size, out);
  ran_changed += memcmp(made, *out, made_size) != 0;
  made_size = 0;
  return size;
}

void afl_custom_deinit(void* data) { printf("changed %d, ran changed %d\n", changed, ran_changed); }
