// The functions that an armed site calls. Each counts the site's byte down, and appends to the log
// unless it is full. Each also keeps the site's gauge, and logs any gain on that. They call
// nothing, and write only inside the segments, whatever those hold. Every shared library has its
// own copy.
#include "runtime/comparisons.h"

#include <stdbool.h>
#include <sys/shm.h>

#include "runtime/system.h"

#define FROM_PASS __attribute__((weak, visibility("hidden")))

// The name of the variable that holds the id of the fuzzer's segment.
extern const char __adarare_comparisons_variable[] FROM_PASS;
// Only in a shared library: the name of the variable with the number of its first site, and where
// its sites look for their bytes.
extern const char __adarare_first_site_variable[] FROM_PASS;
extern volatile uint8_t* __adarare_library_armed FROM_PASS;

// On x86-64 a site keeps all its values in registers across the call.
#ifdef __x86_64__
#define RECORDER __attribute__((no_caller_saved_registers, target("general-regs-only")))
#define PART static inline __attribute__((always_inline, target("general-regs-only")))
#else
#define RECORDER
#define PART static inline
#endif

enum { kSmallestPage = 4096 };

// Null until the fuzzer's segments are attached.
static volatile struct ComparisonArea* area;
static volatile struct GaugeArea* gauge_area;
// A shared library's sites are numbered on from those of the program.
static uint32_t first_site;

static void* attach_segment(const char* variable, volatile void* place) {
  const long id = adarare_number_in_variable(variable);
  const long address = id < 0 ? -1 : SYSCALL(shmat, id, place, place != NULL ? SHM_REMAP : 0);
  return has_failed(address) ? NULL : (void*)address;
}

// Sanitizers start at priority 1, and AFL++'s earliest fork server at 5. If attaching fails the
// sites' bytes stay where they are, and nothing is ever armed.
static void attach_comparisons(void) {
  if (__adarare_comparisons_variable == NULL) return;
  area = attach_segment(__adarare_comparisons_variable, &__adarare_comparisons);
  if (area == NULL) return;
  gauge_area = attach_segment(ADARARE_GAUGES_VARIABLE, NULL);
  if (&__adarare_library_armed == NULL) return;
  const long first = adarare_number_in_variable(__adarare_first_site_variable);
  if (first < 0) return;
  first_site = first;
  __adarare_library_armed = area->armed + first_site;
}
RUN_AT_START(attach_comparisons, "00002");

// False for a site that is only watched, or if another thread took the last turn.
PART bool take_turn(uint32_t site) {
  const uint8_t times = area->armed[site];
  if (times == 0 || times == kWatched) return false;
  area->armed[site] = times - 1;
  return true;
}

// A record is counted last, so that a run that is killed leaves no half of one. False if another
// thread has counted that place meanwhile: to store the count then would drop all later records.
PART bool count_record(volatile uint32_t* count, uint32_t place) {
  return __atomic_compare_exchange_n(count, &place, place + 1, /*weak=*/false, __ATOMIC_RELEASE,
                                     __ATOMIC_RELAXED);
}

PART bool append(uint32_t site, bool is_gain, uint64_t left, uint64_t right) {
  const uint32_t count = area->integer_count;
  if (count >= kIntegerRecords) return false;
  volatile struct RecordedIntegers* record = &area->integers[count];
  record->site = site;
  record->is_gain = is_gain;
  record->left = left;
  record->right = right;
  return count_record(&area->integer_count, count);
}

// A gain that finds no place in the log is left for a later run to make.
PART void gauge_distance(uint32_t site, uint64_t distance) {
  volatile struct Gauge* gauge = &gauge_area->gauges[site];
  if (distance < gauge->least && append(site, true, distance, 0)) gauge->least = distance;
}

PART void gauge_entry(uint32_t site, uint32_t entry) {
  volatile uint8_t* bits = &gauge_area->entries_read[entry % kMostTableEntries / 8];
  const uint8_t bit = 1 << entry % 8;
  if ((*bits & bit) == 0 && append(site, true, ADARARE_NEW_ENTRY, 0)) *bits |= bit;
}

PART enum GaugeScale scale_of(uint32_t site) {
  return gauge_area == NULL ? kGaugeIsOff : gauge_area->gauges[site].scale;
}

PART void gauge_integers(uint32_t site, uint64_t left, uint64_t right) {
  const enum GaugeScale scale = scale_of(site);
  if (scale == kGaugeOfDistance) {
    const unsigned unused_bits = gauge_area->gauges[site].unused_bits % 64;
    const int64_t difference = (int64_t)((left - right) << unused_bits) >> unused_bits;
    gauge_distance(site, difference < 0 ? -(uint64_t)difference : (uint64_t)difference);
  } else if (scale == kGaugeOfEntries && left < right) {
    gauge_entry(site, gauge_area->gauges[site].first_entry + left);
  } else if (scale != kGaugeIsOff) {
    gauge_distance(site, left < right ? right - left : 0);
  }
}

// `area` is tested, since a program may write over its own sites' bytes.
RECORDER void __adarare_record_integers(uint32_t site, uint64_t left, uint64_t right) {
  if (area == NULL) return;
  site += first_site;
  gauge_integers(site, left, right);
  if (take_turn(site)) append(site, false, left, right);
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

// The first bytes that differ count too. Otherwise an operand that comes from the input would be no
// nearer than one that is empty, and which the solver has no handle on.
PART uint64_t text_distance(size_t matching, uint8_t left, uint8_t right) {
  return (uint64_t)(UINT32_MAX - matching) << 8 | (left < right ? right - left : left - right);
}

PART void record_bytes(uint32_t site, const volatile uint8_t* left, const volatile uint8_t* right,
                       uint64_t length, bool are_strings) {
  if (area == NULL) return;
  site += first_site;
  size_t matching = 0;
  while (matching < length && left[matching] == right[matching] &&
         !(are_strings && left[matching] == 0)) {
    ++matching;
  }
  if (scale_of(site) != kGaugeIsOff) {
    const bool are_equal = matching == length || left[matching] == right[matching];
    gauge_distance(site, are_equal ? 0 : text_distance(matching, left[matching], right[matching]));
  }
  const uint32_t count = area->bytes_count;
  if (!take_turn(site) || count >= kBytesRecords) return;
  const size_t last = matching == length && length > 0 ? length - 1 : matching;
  const size_t block = last / kComparedBytes * kComparedBytes;
  const size_t limit = length - block < kComparedBytes ? length - block : kComparedBytes;
  volatile struct RecordedBytes* record = &area->bytes[count];
  record->site = site;
  record->left_size =
      copy_operand(record->left, left + block, limit, matching - block, are_strings);
  record->right_size =
      copy_operand(record->right, right + block, limit, matching - block, are_strings);
  count_record(&area->bytes_count, count);
}

RECORDER void __adarare_record_memory(uint32_t site, const void* left, const void* right,
                                      uint64_t length) {
  record_bytes(site, left, right, length, false);
}

RECORDER void __adarare_record_strings(uint32_t site, const void* left, const void* right,
                                       uint64_t length) {
  record_bytes(site, left, right, length, true);
}
