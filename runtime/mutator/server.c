// Runs a harness's own mutator for the library. The wrapper links this only into a program that
// has one, and has the linker send its calls of LLVMFuzzerMutate here.
#include <errno.h>
#include <stdbool.h>

#include "runtime/mutator/format.h"
#include "runtime/system.h"

#define HARNESS __attribute__((weak, visibility("default")))

size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t max_size, unsigned seed) HARNESS;
size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                 size_t second_size, uint8_t* result, size_t max_size,
                                 unsigned seed) HARNESS;
size_t __real_LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t max_size);

// A program without AFL++'s driver may have no definition.
HARNESS size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t max_size) {
  (void)bytes;
  return size < max_size ? size : max_size;
}

__attribute__((used, retain)) static const char kMutatorMark[] = ADARARE_MUTATOR_MARK;

static struct MutatorDesk* desk;

static size_t at_most(size_t size, size_t limit) { return size < limit ? size : limit; }

// Returns the library's answer. Once that has gone, there is nothing left to do.
static char pass_turn(char turn) {
  long count = SYSCALL(write, kMutatorDescriptor, &turn, 1);
  if (count == 1) count = -EINTR;
  while (count == -EINTR) count = SYSCALL(read, kMutatorDescriptor, &turn, 1);
  if (count != 1) SYSCALL(exit_group, 0);
  return turn;
}

size_t __wrap_LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t max_size) {
  if (desk == NULL) return __real_LLVMFuzzerMutate(bytes, size, max_size);
  if (max_size == 0) return 0;
  desk->part.max_size = at_most(max_size, kMutatorCapacity);
  desk->part.size = at_most(size, desk->part.max_size);
  adarare_copy(desk->part.bytes, bytes, desk->part.size);
  pass_turn(kMutatorNeedsHelp);
  adarare_copy(bytes, desk->part.bytes, desk->part.size);
  return desk->part.size;
}

static size_t cross_over(void) {
  static uint8_t first[kMutatorCapacity];
  adarare_copy(first, desk->first.bytes, desk->first.size);
  return LLVMFuzzerCustomCrossOver(first, desk->first.size, desk->second.bytes, desk->second.size,
                                   desk->first.bytes, desk->first.max_size, desk->seed);
}

void __adarare_serve_mutations(void) {
  const long id = adarare_number_in_variable(ADARARE_MUTATOR_VARIABLE);
  const long address = id < 0 ? -EINVAL : SYSCALL(shmat, id, 0, 0);
  if (has_failed(address)) return;
  desk = (struct MutatorDesk*)address;
  desk->can_mutate = LLVMFuzzerCustomMutator != NULL;
  desk->can_cross = LLVMFuzzerCustomCrossOver != NULL;
  for (;;) {
    struct MutatorInput* input = &desk->first;
    const size_t size =
        pass_turn(kMutatorIsDone) == kMutatorCrosses
            ? cross_over()
            : LLVMFuzzerCustomMutator(input->bytes, input->size, input->max_size, desk->seed);
    input->size = at_most(size, input->max_size);
  }
}
