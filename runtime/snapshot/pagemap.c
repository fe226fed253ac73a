#include "runtime/snapshot/pagemap.h"

#include <fcntl.h>

#include "runtime/snapshot/descriptors.h"
#include "runtime/snapshot/layout.h"
#include "runtime/system.h"

// Bits of an entry.
static const uint64_t kPresent = 1ULL << 63;
static const uint64_t kSwapped = 1ULL << 62;
static const uint64_t kFromFile = 1ULL << 61;
static const uint64_t kExclusive = 1ULL << 56;

// A read costs as much as some hundred entries, so it runs on over a smaller gap between mappings.
enum { kWindowEntries = 1024, kLargestGap = 64 };

// The entries of the pages numbered from `first` up to `end`.
struct Window {
  uintptr_t first, end;
  uint64_t entries[kWindowEntries];
};

static long pagemap;
static struct Window* window;

bool adarare_open_pagemap(void) {
  window = adarare_allocate(sizeof *window);
  pagemap = adarare_open_own("/proc/self/pagemap", O_RDONLY);
  return !has_failed(pagemap);
}

// `first` is a page of the mapping with that index.
static bool move_window(uintptr_t first, size_t index) {
  const struct Layout* layout = adarare_layout();
  const size_t page_size = adarare_page_size();
  uintptr_t end = first;
  for (; index < layout->count && end < first + kWindowEntries; ++index) {
    const struct Mapping* mapping = &layout->mappings[index];
    if (mapping->start / page_size > end + kLargestGap) break;
    if (mapping->kind != kUntracked) end = mapping->end / page_size;
  }
  window->first = first;
  window->end = end < first + kWindowEntries ? end : first + kWindowEntries;
  const long size = (long)((window->end - first) * sizeof(uint64_t));
  return SYSCALL(pread64, pagemap, window->entries, size, first * sizeof(uint64_t)) == size;
}

// Nothing tells whether a page in swap is shared.
static enum PageState state_of(uint64_t entry) {
  if ((entry & (kPresent | kSwapped)) == 0 || (entry & kFromFile) != 0) return kPageUnwritten;
  return (entry & (kExclusive | kSwapped)) != 0 ? kPageDirty : kPageInherited;
}

bool adarare_visit_pages(PageVisitor* visit) {
  const struct Layout* layout = adarare_layout();
  const size_t page_size = adarare_page_size();
  window->end = 0;
  for (size_t i = 0; i < layout->count; ++i) {
    const struct Mapping mapping = layout->mappings[i];
    if (mapping.kind == kUntracked) continue;
    const uintptr_t end = mapping.end / page_size;
    for (uintptr_t page = mapping.start / page_size; page < end; ++page) {
      if (page >= window->end && !move_window(page, i)) return false;
      const enum PageState state = state_of(window->entries[page - window->first]);
      if (state != kPageUnwritten || mapping.kind == kFileBacked) visit(page * page_size, state);
    }
  }
  return true;
}
