#include "runtime/snapshot/mappings.h"

#include <sys/mman.h>

#include "runtime/snapshot/layout.h"
#include "runtime/snapshot/pages.h"
#include "runtime/system.h"

// The kernel's break only rises, so that the heap need not be faulted in again by each run. The
// program is told of a break of its own.
struct Break {
  uintptr_t at_snapshot;
  uintptr_t current;
  uintptr_t highest;  // in this run
  uintptr_t kernels;
};

// Whatever is mapped between two neighbours in the layout is new. So one range for each gap, which
// spans all that the run has mapped there, stands for any number of mappings.
struct Changes {
  struct Break heap;
  bool has_mapped;
  struct Range spans[kMostMappings + 1];  // each is below the mapping with its index
};

static struct Changes* changes;

// glibc's note of the break. Until it has one it asks the kernel, which would cost each run a trap.
extern void* __curbrk __attribute__((weak, visibility("default")));

void adarare_save_mappings(void) {
  changes = adarare_allocate(sizeof *changes);
  const uintptr_t end = SYSCALL(brk, 0);
  changes->heap = (struct Break){end, end, end, end};
  if (&__curbrk != NULL && __curbrk == NULL) __curbrk = (void*)end;
}

void adarare_restore_mappings(void) {
  changes->heap.current = changes->heap.highest = changes->heap.at_snapshot;
  if (!changes->has_mapped) return;
  changes->has_mapped = false;
  for (size_t i = 0; i <= adarare_layout()->count; ++i) {
    struct Range* span = &changes->spans[i];
    if (span->end != 0) SYSCALL(munmap, span->start, span->end - span->start);
    *span = (struct Range){0, 0};
  }
}

static bool overlaps_layout(uintptr_t start, size_t size) {
  const size_t index = adarare_find_mapping(start);
  if (index == adarare_layout()->count) return false;
  const struct Mapping* next = &adarare_layout()->mappings[index];
  if (next->kind == kStack) adarare_find_stack_growth();
  return next->start < start + size;
}

static void note_new_mapping(uintptr_t start, size_t size) {
  struct Range* span = &changes->spans[adarare_find_mapping(start)];
  if (span->end == 0 || start < span->start) span->start = start;
  if (start + size > span->end) span->end = start + size;
  changes->has_mapped = true;
}

static bool changes_layout(const struct Call* call) {
  const long* args = call->args;
  const bool overlaps = overlaps_layout(args[0], args[1]);
  switch (call->number) {
    case SYS_mmap:  // A mapping that grows by itself would outgrow its span.
      return (overlaps && (args[3] & MAP_FIXED)) || (args[3] & MAP_GROWSDOWN);
    case SYS_mremap:
      return overlaps || ((args[3] & MREMAP_FIXED) && overlaps_layout(args[4], args[2]));
    case SYS_madvise:  // The first few are only hints about reading ahead.
      return overlaps && args[2] > MADV_WILLNEED;
    default:
      return overlaps;
  }
}

void adarare_handle_mapping_call(struct Call* call) {
  call->is_lasting = changes_layout(call);
  if (!adarare_perform(call)) return;
  if (call->number == SYS_mmap) note_new_mapping(call->answer, call->args[1]);
  if (call->number == SYS_mremap) note_new_mapping(call->answer, call->args[2]);
}

static bool raise_kernels_break(struct Break* heap, uintptr_t end) {
  if ((uintptr_t)SYSCALL(brk, end) != end) return false;
  heap->kernels = end;
  adarare_note_heap_growth(adarare_round_to_page(end));
  return true;
}

// A break below the start of the heap is refused, which is how brk(0) asks for the current one.
static bool is_below_heap(const struct Break* heap, uintptr_t end) {
  if (end >= heap->at_snapshot) return false;
  const struct Mapping* mappings = adarare_layout()->mappings;
  const struct Mapping* last = &mappings[adarare_find_mapping(heap->at_snapshot - 1)];
  return end < last->start;
}

// calloc() trusts new pages to be zero, even those that this run has used and given back.
static void wipe_reused_pages(const struct Break* heap, uintptr_t end) {
  const uintptr_t used_end = end < heap->highest ? end : heap->highest;
  for (uintptr_t page = adarare_round_to_page(heap->current); page < used_end;
       page += adarare_page_size()) {
    adarare_wipe_page(page);
  }
}

void adarare_handle_brk(struct Call* call) {
  struct Break* heap = &changes->heap;
  const uintptr_t end = call->args[0];
  call->answer = (long)heap->current;
  if (is_below_heap(heap, end)) return;
  if (end > heap->kernels) {
    if (!raise_kernels_break(heap, end)) return;
    call->is_lasting = adarare_tracked_bytes() > kMostTrackedBytes;
  }
  wipe_reused_pages(heap, end);
  if (end > heap->highest) heap->highest = end;
  heap->current = end;
  call->answer = (long)end;
}
