// Memory for a harness whose library trusts the sizes in its input, and leaks when it gives up.
// An input gets a fixed allowance, zeroed, so that none depends on those before it. Under ASan the
// blocks come from the heap instead, where overflows are seen.
#pragma once

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "has_asan.h"

enum { kArenaSize = 4 << 20, kArenaAlignment = 16 };

static size_t arena_used;

static void arena_reset(void) { arena_used = 0; }

static void* arena_allocate(size_t size) {
  if (size > kArenaSize - arena_used) return NULL;
  const size_t start = arena_used;
  arena_used += (size + kArenaAlignment - 1) / kArenaAlignment * kArenaAlignment;
  if (has_asan()) return calloc(1, size);
  static _Alignas(kArenaAlignment) char arena[kArenaSize];
  return memset(arena + start, 0, size);
}

static void arena_free(void* block) {
  if (has_asan()) free(block);
}
