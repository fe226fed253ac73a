// The functions that an armed site calls. Each counts the site's byte down, and appends to the log
// unless it is full. They call nothing, and write only inside the area, whatever it holds.
#include "runtime/comparisons.h"

#include <stdbool.h>
#include <sys/shm.h>

#include "runtime/system.h"

// The name of the variable that holds the id of the fuzzer's segment.
extern const char __adarare_comparisons_variable[] __attribute__((weak, visibility("hidden")));

// On x86-64 a site keeps all its values in registers across the call.
#ifdef __x86_64__
#define RECORDER __attribute__((no_caller_saved_registers, target("general-regs-only")))
#define PART static inline __attribute__((always_inline, target("general-regs-only")))
#else
#define RECORDER
#define PART static inline
#endif

enum { kSmallestPage = 4096 };

// Sanitizers start at priority 1, and AFL++'s earliest fork server at 5. If attaching fails the
// area stays as it is, and nothing is ever armed.
static void attach_comparisons(void) {
  if (&__adarare_comparisons == NULL) return;
  const long id = adarare_number_in_variable(__adarare_comparisons_variable);
  if (id >= 0) SYSCALL(shmat, id, &__adarare_comparisons, SHM_REMAP);
}
RUN_AT_START(attach_comparisons, "00002");

// False if another thread took the last turn.
PART bool take_turn(uint32_t site) {
  const uint8_t times = __adarare_comparisons.armed[site];
  if (times != 0) __adarare_comparisons.armed[site] = times - 1;
  return times != 0;
}

// The count comes last, so that a run that is killed leaves no half of a record.
RECORDER void __adarare_record_integers(uint32_t site, uint64_t left, uint64_t right) {
  const uint32_t count = __adarare_comparisons.integer_count;
  if (!take_turn(site) || count >= kIntegerRecords) return;
  volatile struct RecordedIntegers* record = &__adarare_comparisons.integers[count];
  record->site = site;
  record->left = left;
  record->right = right;
  __adarare_comparisons.integer_count = count + 1;
}

// The real call reads `matching` bytes and the next, so this enters no page beyond those.
PART uint16_t copy_operand(volatile uint8_t* copy, const volatile uint8_t* operand, size_t limit,
                           size_t matching, bool is_string) {
  size_t size = 0;
  while (size < limit && (size <= matching || (uintptr_t)(operand + size) % kSmallestPage != 0)) {
    const uint8_t byte = operand[size];
    copy[size++] = byte;
    if (is_string && byte == 0) break;
  }
  return size;
}

PART void record_bytes(uint32_t site, const volatile uint8_t* left, const volatile uint8_t* right,
                       uint64_t length, bool are_strings) {
  const uint32_t count = __adarare_comparisons.bytes_count;
  if (!take_turn(site) || count >= kBytesRecords) return;
  size_t matching = 0;
  while (matching < length && left[matching] == right[matching] &&
         !(are_strings && left[matching] == 0)) {
    ++matching;
  }
  const size_t last = matching == length && length > 0 ? length - 1 : matching;
  const size_t block = last / kComparedBytes * kComparedBytes;
  const size_t limit = length - block < kComparedBytes ? length - block : kComparedBytes;
  volatile struct RecordedBytes* record = &__adarare_comparisons.bytes[count];
  record->site = site;
  record->left_size =
      copy_operand(record->left, left + block, limit, matching - block, are_strings);
  record->right_size =
      copy_operand(record->right, right + block, limit, matching - block, are_strings);
  __adarare_comparisons.bytes_count = count + 1;
}

RECORDER void __adarare_record_memory(uint32_t site, const void* left, const void* right,
                                      uint64_t length) {
  record_bytes(site, left, right, length, false);
}

RECORDER void __adarare_record_strings(uint32_t site, const void* left, const void* right,
                                       uint64_t length) {
  record_bytes(site, left, right, length, true);
}
