// Asks /proc/self/pagemap which pages of the tracked mappings have been written.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum PageState {
  kPageUnwritten,  // it holds zeros, or what its file does
  kPageInherited,  // it is still shared with the process that this was forked from
  kPageDirty,
};

typedef void PageVisitor(uintptr_t address, enum PageState state);

bool adarare_open_pagemap(void);

// Goes in order of address, and leaves out the unwritten pages of anonymous mappings.
bool adarare_visit_pages(PageVisitor* visit);
