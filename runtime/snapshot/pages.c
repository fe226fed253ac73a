#include "runtime/snapshot/pages.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "runtime/snapshot/layout.h"
#include "runtime/snapshot/pagemap.h"
#include "runtime/system.h"

// A page that may not have been zero at the snapshot.
struct SavedPage {
  uintptr_t address;
  bool is_copied;  // or else its file still has the contents
};

struct DirtyPage {
  uint8_t* address;
  const uint8_t* original;  // null for zeros
};

struct Pages {
  long faults;  // of the process, when pagemap was last read
  size_t saved_count, dirty_count;
  size_t next_saved;  // the first that is not below the page being visited
  size_t restored;    // how many since the last look for stale pages
  struct SavedPage* saved;
  uint8_t* copies;  // in the same order
  struct DirtyPage* dirty;
};

static struct Pages* pages;
static size_t page_size;

// For whole pages, x86-64's string instructions are about twice as fast as a loop.
static void fill_page(void* page, const void* original) {
  size_t size = page_size;
#ifdef __x86_64__
  if (original == NULL) {
    __asm__ volatile("rep stosb" : "+D"(page), "+c"(size) : "a"(0) : "memory");
  } else {
    __asm__ volatile("rep movsb" : "+D"(page), "+S"(original), "+c"(size) : : "memory");
  }
#else
  if (original == NULL) {
    adarare_zero(page, size);
  } else {
    adarare_copy(page, original, size);
  }
#endif
}

static void list_saved_page(uintptr_t address, enum PageState state) {
  pages->saved[pages->saved_count++] = (struct SavedPage){address, state != kPageUnwritten};
}

static void* map_untracked(size_t size) {
  void* start = adarare_map_own(size);
  const struct Mapping mapping = {(uintptr_t)start, adarare_round_to_page((uintptr_t)start + size),
                                  kUntracked};
  return start != NULL && adarare_add_to_layout(mapping) ? start : NULL;
}

enum BatchObstacle adarare_save_pages(void) {
  pages = adarare_allocate(sizeof *pages);
  page_size = adarare_page_size();
  pages->faults = -1;
  if (!adarare_open_pagemap()) return kBatchLacksSystem;
  // One write to a huge page would make hundreds of pages dirty.
  SYSCALL(prctl, PR_SET_THP_DISABLE, 1);

  pages->saved = map_untracked(adarare_tracked_bytes() / page_size * sizeof(struct SavedPage));
  pages->dirty = map_untracked(kMostTrackedBytes / page_size * sizeof(struct DirtyPage));
  if (pages->saved == NULL || pages->dirty == NULL) return kBatchTooMuchMemory;
  if (!adarare_visit_pages(list_saved_page)) return kBatchLacksSystem;
  pages->copies = map_untracked(pages->saved_count * page_size);
  if (pages->copies == NULL) return kBatchTooMuchMemory;
  for (size_t i = 0; i < pages->saved_count; ++i) {
    if (!pages->saved[i].is_copied) continue;
    fill_page(pages->copies + i * page_size, (const void*)pages->saved[i].address);
  }
  return kBatchNoObstacle;
}

static const uint8_t* find_original(uintptr_t address) {
  size_t index = pages->next_saved;
  while (index < pages->saved_count && pages->saved[index].address < address) ++index;
  pages->next_saved = index;
  if (index == pages->saved_count || pages->saved[index].address != address) return NULL;
  uint8_t* copy = pages->copies + index * page_size;
  if (!pages->saved[index].is_copied) {
    SYSCALL(madvise, address, page_size, MADV_DONTNEED);  // brings back the file's page
    fill_page(copy, (const void*)address);
    pages->saved[index].is_copied = true;
  }
  return copy;
}

static void list_dirty_page(uintptr_t address, enum PageState state) {
  if (state != kPageDirty) return;
  pages->dirty[pages->dirty_count++] =
      (struct DirtyPage){(uint8_t*)address, find_original(address)};
}

static long count_faults(void) {
  struct rusage usage;
  SYSCALL(getrusage, RUSAGE_THREAD, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

bool adarare_restore_pages(void) {
  const bool has_faulted = count_faults() != pages->faults;
  if (has_faulted) {
    adarare_find_stack_growth();
    if (adarare_tracked_bytes() > kMostTrackedBytes) return false;
    pages->dirty_count = pages->next_saved = 0;
    if (!adarare_visit_pages(list_dirty_page)) return false;
  }
  for (size_t i = 0; i < pages->dirty_count; ++i) {
    fill_page(pages->dirty[i].address, pages->dirty[i].original);
  }
  pages->restored += pages->dirty_count;
  if (has_faulted) pages->faults = count_faults();
  return true;
}

static bool has_changed(struct DirtyPage page) {
  typedef uint64_t Word __attribute__((may_alias));
  const Word* words = (const Word*)page.address;
  const Word* original = (const Word*)page.original;
  for (size_t i = 0; i < page_size / sizeof(Word); ++i) {
    if (words[i] != (original == NULL ? 0 : original[i])) return true;
  }
  return false;
}

// A look is due when restoring has cost several times as much as a new process would, so little is
// lost if this run is not typical.
bool adarare_has_stale_pages(void) {
  enum { kCopiesPerProcess = 1 << 17, kCopiesPerFault = 64, kFewPages = 64 };
  const size_t faults = pages->saved_count + pages->dirty_count;
  if (pages->restored < kCopiesPerProcess + kCopiesPerFault * faults) return false;
  pages->restored = 0;
  size_t changed = 0;
  for (size_t i = 0; i < pages->dirty_count; ++i) changed += has_changed(pages->dirty[i]);
  return pages->dirty_count > 2 * changed + kFewPages;
}

void adarare_wipe_page(uintptr_t address) {
  const struct DirtyPage page = {(uint8_t*)address, NULL};
  if (has_changed(page)) fill_page(page.address, NULL);
}
