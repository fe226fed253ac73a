// Replaces operator new, to count allocations and to make them fail. A test program includes this
// in one translation unit.
#pragma once

#include <cstdlib>
#include <new>

namespace adarare::testing {
inline size_t allocations = 0;
inline bool memory_is_exhausted = false;
}  // namespace adarare::testing

// NOLINTBEGIN(misc-definitions-in-headers): the language forbids these to be inline.
void* operator new(size_t size, const std::nothrow_t&) noexcept {
  ++adarare::testing::allocations;
  return adarare::testing::memory_is_exhausted ? nullptr : std::malloc(size);
}
void* operator new(size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
// NOLINTEND(misc-definitions-in-headers)
