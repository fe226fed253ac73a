// libFuzzer allocates in its signal handlers. If the signal came inside the allocator, as it does
// when glibc detects a double free, the handler would wait for ever for the allocator's lock, and
// never save the input. So a call that interrupts another is served from a spare heap.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace {

// Never reused, so it is still zero when it is handed out. Untouched pages cost nothing.
alignas(std::max_align_t) std::array<char, 16 << 20> spare;
std::atomic<size_t> spare_used;
__attribute__((tls_model("initial-exec"))) thread_local volatile bool is_inside = false;

// Each block follows its size.
void* take_spare(size_t size) {
  constexpr size_t kUnit = alignof(std::max_align_t);
  if (size > spare.size()) return nullptr;
  const size_t length = (size / kUnit + 2) * kUnit;
  const size_t start = spare_used.fetch_add(length);
  if (start + length > spare.size()) return nullptr;
  std::memcpy(&spare[start + kUnit - sizeof size], &size, sizeof size);
  return &spare[start + kUnit];
}

bool is_spare(const void* block) {
  return reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(&spare) < spare.size();
}

// Calls the function of that name which the program would have had without this library.
template <auto kOurs, typename... Arguments>
auto call_next(const char* name, Arguments... arguments) {
  struct Inside {
    Inside() { is_inside = true; }
    ~Inside() { is_inside = false; }
  } const inside;
  static std::atomic<void*> next;
  if (next == nullptr) next = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<decltype(kOurs)>(next.load())(arguments...);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void* malloc(size_t size) noexcept {
  return is_inside ? take_spare(size) : call_next<malloc>("malloc", size);
}

void* calloc(size_t count, size_t size) noexcept {
  if (!is_inside) return call_next<calloc>("calloc", count, size);
  return __builtin_mul_overflow(count, size, &size) ? nullptr : take_spare(size);
}

// A block of the real heap cannot be measured from inside, so it cannot be moved.
void* realloc(void* block, size_t size) noexcept {
  if (!is_spare(block)) {
    if (!is_inside) return call_next<realloc>("realloc", block, size);
    return block == nullptr ? take_spare(size) : nullptr;
  }
  size_t old_size = 0;
  std::memcpy(&old_size, static_cast<char*>(block) - sizeof size, sizeof size);
  void* moved = malloc(size);
  return moved == nullptr ? nullptr : std::memcpy(moved, block, std::min(size, old_size));
}

void free(void* block) noexcept {
  if (!is_inside && !is_spare(block)) call_next<free>("free", block);
}
}
#pragma GCC visibility pop
