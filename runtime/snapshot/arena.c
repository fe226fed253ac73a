#include "runtime/snapshot/arena.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "runtime/system.h"

enum {
  kStackSize = 1 << 20,  // the program's handlers may run on it too
  kTablesSize = 1 << 19,
  kAlignment = 64,
};

static size_t page_size;
static uintptr_t start;
static size_t allocated;

void* adarare_map_own(size_t size) {
  struct rlimit limit;
  if (SYSCALL(prlimit64, 0, RLIMIT_AS, 0, &limit) == 0 && limit.rlim_max - limit.rlim_cur >= size) {
    limit.rlim_cur += size;
    SYSCALL(prlimit64, 0, RLIMIT_AS, &limit, 0);
  }
  const long address = SYSCALL(mmap, 0, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return has_failed(address) ? NULL : (void*)address;
}

// msync() refuses an address within a page, even when it has nothing to do.
static size_t find_page_size(void) {
  enum { kSmallest = 1 << 12, kLargest = 1 << 16 };
  size_t size = kSmallest;
  while (size < kLargest && SYSCALL(msync, size, 0, MS_ASYNC) != 0) size *= 2;
  return size;
}

// The guard pages also keep the kernel from merging the arena with the program's mappings.
bool adarare_open_arena(void) {
  page_size = find_page_size();
  const uint8_t* mapping = adarare_map_own(kStackSize + kTablesSize + 2 * page_size);
  if (mapping == NULL) return false;
  start = (uintptr_t)mapping + page_size;
  return SYSCALL(mprotect, mapping, page_size, PROT_NONE) == 0 &&
         SYSCALL(mprotect, adarare_arena().end, page_size, PROT_NONE) == 0;
}

struct Range adarare_arena(void) {
  return (struct Range){start, start + kStackSize + kTablesSize};
}

struct Range adarare_signal_stack(void) {
  return (struct Range){start, start + kStackSize};
}

size_t adarare_page_size(void) { return page_size; }

uintptr_t adarare_round_to_page(uintptr_t address) {
  return (address + page_size - 1) & ~(page_size - 1);
}

void* adarare_allocate(size_t size) {
  void* table = (void*)(start + kStackSize + allocated);
  allocated += (size + kAlignment - 1) / kAlignment * kAlignment;
  if (allocated > kTablesSize) __builtin_trap();
  return table;
}
