// The mappings that the process had at the snapshot.
#pragma once

#include "runtime/batch_format.h"
#include "runtime/snapshot/arena.h"

enum {
  kMostMappings = 4096,
  // Of private writable address space, with what the heap and the stack grow by.
  kMostTrackedBytes = 1 << 30,
};

enum MappingKind {
  kUntracked,  // shared, read-only or our own
  kAnonymous,
  kFileBacked,
  kStack,
  kHeapGrowth,  // what brk() has added since the snapshot
};

struct Mapping {
  uintptr_t start, end;
  enum MappingKind kind;
};

struct Layout {
  size_t count;
  struct Mapping mappings[kMostMappings];  // by address
};

enum BatchObstacle adarare_read_layout(void);
const struct Layout* adarare_layout(void);

// For a range that overlaps none of the others. Returns false if there is no room.
bool adarare_add_to_layout(struct Mapping mapping);

// The index of the first mapping that ends above `address`, or else the count.
size_t adarare_find_mapping(uintptr_t address);

size_t adarare_tracked_bytes(void);

void adarare_note_heap_growth(uintptr_t end);
void adarare_find_stack_growth(void);
