// llvm-passes/twin/ has a program call these in place of AddressSanitizer's reports of reads.
#include "runtime/repeats/repeats.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <unistd.h>

#define SANITIZERS __attribute__((visibility("default")))

SANITIZERS void __asan_get_shadow_mapping(uintptr_t* scale, uintptr_t* offset);

// As frame pointers chain them.
struct Frame {
  const struct Frame* caller;
  uintptr_t return_address;
};

static volatile struct Repeats* repeats;
static uintptr_t shadow_scale;
static uintptr_t shadow_offset;

__attribute__((constructor(101))) static void attach_repeats(void) {
  const char* id = getenv(ADARARE_REPEATS_VARIABLE);
  void* segment = id == NULL ? (void*)-1 : shmat((int)strtol(id, NULL, 10), NULL, 0);
  if (segment != (void*)-1) repeats = segment;
  __asan_get_shadow_mapping(&shadow_scale, &shadow_offset);
}

// Of the read, its function's caller, and what kind of memory it met.
static uint32_t key_of(const struct Frame* frame, uintptr_t address) {
  const int8_t shadow = *(const int8_t*)((address >> shadow_scale) + shadow_offset);
  const uint64_t place = frame->return_address << 8 | (uint8_t)(shadow < 0 ? shadow : 0);
  const uint64_t multiplier = 0x9e3779b97f4a7c15;
  const uint32_t key = (place * multiplier + frame->caller->return_address) * multiplier >> 32;
  return key == 0 ? 1 : key;
}

// Whatever follows a run's first error may be its consequence, and triage would not see it.
static bool may_pass(const struct Frame* frame, uintptr_t address) {
  enum { kMostInOneRun = 100000 };
  if (repeats == NULL) return false;
  if (repeats->passed == 0) {
    const uint32_t key = key_of(frame, address);
    repeats->first_read = key;
    if (repeats->is_strict || repeats->known_reads[key % kKnownReadSlots] != key) return false;
  }
  if (++repeats->passed > kMostInOneRun) _exit(0);
  return true;
}

// Each ends in a jump, so the report starts at the program's own frame.
#define DEFINE_BAD_READ(size)                                            \
  SANITIZERS void __asan_report_load##size##_noabort(uintptr_t address); \
  void __adarare_report_load##size##_noabort(uintptr_t address) {        \
    if (may_pass(__builtin_frame_address(0), address)) return;           \
    __asan_report_load##size##_noabort(address);                         \
  }

DEFINE_BAD_READ(1)
DEFINE_BAD_READ(2)
DEFINE_BAD_READ(4)
DEFINE_BAD_READ(8)
DEFINE_BAD_READ(16)
