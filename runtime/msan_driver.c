// Stands between AFL++'s driver and a harness that has MSan. The driver is not instrumented and
// reads its input with a raw system call, so MSan would take that input, and the arguments that
// describe it, for uninitialised. The wrapper has the linker send LLVMFuzzerRunDriver here, and
// only in such a program.
#include <stddef.h>
#include <stdint.h>

#define ELSEWHERE __attribute__((weak, visibility("default")))

typedef int Harness(const uint8_t* data, size_t size);

int __real_LLVMFuzzerRunDriver(int* argc, char*** argv, Harness* harness) ELSEWHERE;
void __msan_unpoison(const volatile void* start, size_t size) ELSEWHERE;
void __msan_unpoison_param(size_t count) ELSEWHERE;

// More than the driver's own frame takes.
enum { kDriverFrameBytes = 4096 };

static Harness* programs_harness;

// This ends in a jump, and so adds no frame to a stack trace.
static int run_harness(const uint8_t* data, size_t size) {
  __msan_unpoison(data, size);
  __msan_unpoison_param(2);
  return programs_harness(data, size);
}

// The driver passes addresses in its frame to LLVMFuzzerInitialize, and that part of the stack
// still has the poison that the program's constructors left.
int __wrap_LLVMFuzzerRunDriver(int* argc, char*** argv, Harness* harness) {
  programs_harness = harness;
  __msan_unpoison((char*)__builtin_frame_address(0) - kDriverFrameBytes, kDriverFrameBytes);
  __msan_unpoison_param(2);
  return __real_LLVMFuzzerRunDriver(argc, argv, run_harness);
}
