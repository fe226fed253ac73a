// Linked into a watched program. For each pointer that it is shown, it prints to standard error
// `truth CHECK SITE SITE`: the sites of the objects that hold the address and the byte before it,
// since a pointer may be just past the end. -1 is no known object.

#include <malloc.h>
#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct triple {
  int64_t first, second, third;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void* regions;  // Of start, end and site.
static void* printed;

#ifndef WITH_ASAN
// As under ASan, memory is not reused, so that a dangling pointer keeps its object.
void free(void* pointer) { (void)pointer; }

void* realloc(void* old, size_t size) {
  const size_t kept = malloc_usable_size(old);
  return old == NULL ? malloc(size) : memcpy(malloc(size), old, kept < size ? kept : size);
}
#endif

static int compare_regions(const void* left, const void* right) {
  const struct triple *x = left, *y = right;
  return x->second <= y->first ? -1 : y->second <= x->first;
}

static int compare_bytes(const void* left, const void* right) {
  return memcmp(left, right, sizeof(struct triple));
}

static struct triple* keep(struct triple value) {
  return memcpy(malloc(sizeof value), &value, sizeof value);
}

static int64_t site_at(int64_t address) {
  struct triple** found = tfind(&(struct triple){address, address + 1}, &regions, compare_regions);
  return found == NULL ? -1 : (*found)->third;
}

void truth_allocated(int64_t site, int64_t address, int64_t size) {
  if (address == 0 || size == 0) return;
  const struct triple region = {address, address + size, site};
  pthread_mutex_lock(&lock);
  while (tdelete(&region, &regions, compare_regions) != NULL) continue;
  tsearch(keep(region), &regions, compare_regions);
  pthread_mutex_unlock(&lock);
}

void truth_observed(int64_t check, int64_t address, int64_t unused) {
  if (address < 4096) return;
  pthread_mutex_lock(&lock);
  const struct triple seen = {check, site_at(address), site_at(address - 1)};
  if (tfind(&seen, &printed, compare_bytes) == NULL) {
    tsearch(keep(seen), &printed, compare_bytes);
    fprintf(stderr, "truth %ld %ld %ld\n", seen.first, seen.second, seen.third);
  }
  pthread_mutex_unlock(&lock);
}
