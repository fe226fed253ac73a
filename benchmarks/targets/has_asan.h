// Asks at run time, since a twin is linked from objects that were compiled without ASan.
#pragma once

#include <sanitizer/asan_interface.h>
#include <stdbool.h>
#include <stddef.h>

#pragma weak __asan_address_is_poisoned
#pragma weak __asan_poison_memory_region
#pragma weak __asan_unpoison_memory_region

static bool has_asan(void) { return __asan_address_is_poisoned != NULL; }
