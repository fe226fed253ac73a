#include "runtime/snapshot/layout.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "runtime/system.h"

static struct Layout* layout;

const struct Layout* adarare_layout(void) { return layout; }

bool adarare_add_to_layout(struct Mapping mapping) {
  if (layout->count == kMostMappings) return false;
  size_t at = layout->count++;
  for (; at > 0 && layout->mappings[at - 1].start >= mapping.end; --at) {
    layout->mappings[at] = layout->mappings[at - 1];
  }
  layout->mappings[at] = mapping;
  return true;
}

size_t adarare_find_mapping(uintptr_t address) {
  size_t low = 0;
  for (size_t high = layout->count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (layout->mappings[middle].end > address) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

size_t adarare_tracked_bytes(void) {
  size_t total = 0;
  for (size_t i = 0; i < layout->count; ++i) {
    const struct Mapping* mapping = &layout->mappings[i];
    if (mapping->kind != kUntracked) total += mapping->end - mapping->start;
  }
  return total;
}

void adarare_note_heap_growth(uintptr_t end) {
  for (size_t i = 0; i < layout->count; ++i) {
    if (layout->mappings[i].kind == kHeapGrowth) layout->mappings[i].end = end;
  }
}

// msync() fails where nothing is mapped, and the kernel leaves a gap below the stack.
void adarare_find_stack_growth(void) {
  const size_t page = adarare_page_size();
  for (size_t i = 1; i < layout->count; ++i) {
    struct Mapping* stack = &layout->mappings[i];
    while (stack->kind == kStack && stack->start > layout->mappings[i - 1].end &&
           SYSCALL(msync, stack->start - page, page, MS_ASYNC) == 0) {
      stack->start -= page;
    }
  }
}

static uintptr_t parse_hex(const char* digit) {
  uintptr_t number = 0;
  for (; *digit >= '0'; ++digit) {
    number = 16 * number + (*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
  }
  return number;
}

static const char* skip_past(const char* text, char separator) {
  while (*text != '\0' && *text != separator) ++text;
  while (*text == separator) ++text;
  return text;
}

static bool starts_with(const char* text, const char* prefix) {
  while (*prefix != '\0' && *text == *prefix) ++text, ++prefix;
  return *prefix == '\0';
}

// A line reads "start-end rwxp offset device inode name".
static struct Mapping parse_mapping(const char* line) {
  const char* access = skip_past(line, ' ');
  const char* inode = skip_past(skip_past(skip_past(access, ' '), ' '), ' ');
  struct Mapping mapping = {parse_hex(line), parse_hex(skip_past(line, '-')), kAnonymous};
  if (access[1] != 'w' || access[3] != 'p' || mapping.start == adarare_arena().start) {
    mapping.kind = kUntracked;
  } else if (*inode != '0') {
    mapping.kind = kFileBacked;
  } else if (starts_with(skip_past(inode, ' '), "[stack]")) {
    mapping.kind = kStack;
  }
  return mapping;
}

static enum BatchObstacle parse_maps(long file) {
  char text[2048];
  char line[128];  // only a file's name can be cut off
  size_t length = 0;
  for (;;) {
    const long size = SYSCALL(read, file, text, sizeof text);
    if (size <= 0) return size == 0 ? kBatchNoObstacle : kBatchLacksSystem;
    for (long i = 0; i < size; ++i) {
      if (text[i] == '\n') {
        line[length] = '\0';
        length = 0;
        if (!adarare_add_to_layout(parse_mapping(line))) return kBatchTooMuchMemory;
      } else if (length < sizeof line - 1) {
        line[length++] = text[i];
      }
    }
  }
}

enum BatchObstacle adarare_read_layout(void) {
  layout = adarare_allocate(sizeof *layout);
  const long file = SYSCALL(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY);
  if (has_failed(file)) return kBatchLacksSystem;
  const enum BatchObstacle obstacle = parse_maps(file);
  SYSCALL(close, file);
  if (obstacle != kBatchNoObstacle) return obstacle;
  const uintptr_t heap_end = adarare_round_to_page(SYSCALL(brk, 0));
  const bool fits = adarare_add_to_layout((struct Mapping){heap_end, heap_end, kHeapGrowth}) &&
                    adarare_tracked_bytes() <= kMostTrackedBytes;
  return fits ? kBatchNoObstacle : kBatchTooMuchMemory;
}
