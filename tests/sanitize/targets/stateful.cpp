// Correct for any one input, though a sanitizer may object to a run of it.
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

volatile unsigned total;
int runs;

void expose(const void* block) { __asm__ volatile("" : : "r"(block) : "memory"); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  auto* block = static_cast<uint8_t*>(std::calloc(1, 5));
  expose(block);
  total = block[++runs == 5 ? 5 : 0];
  std::free(block);

  if (size == 0 || data[0] != 'n') return 0;
  try {
    void* huge = operator new(size << 50);
    expose(huge);
    operator delete(huge);
  } catch (const std::bad_alloc&) {
    total = 1;
  }
  return 0;
}
