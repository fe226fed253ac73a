#include "runtime/snapshot/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>

#include "runtime/snapshot/arena.h"
#include "runtime/system.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

// Above the worker's descriptors and the fork server's, so that open() finds the usual ones free.
enum { kFirstOwn = 200 };

struct Descriptor {
  int number;
  int spare;  // a copy of it, or -1 if it is our own
  bool closes_on_exec;
  bool is_disturbed;
  bool is_rewound;  // to `offset`, as the program has read some of it and may read on
  long offset;
};

struct Descriptors {
  size_t count;
  struct Descriptor kept[kMostDescriptors];  // by number
};

static struct Descriptors* descriptors;

static bool keep(struct Descriptor descriptor) {
  if (descriptors->count == kMostDescriptors) return false;
  size_t at = descriptors->count++;
  for (; at > 0 && descriptors->kept[at - 1].number > descriptor.number; --at) {
    descriptors->kept[at] = descriptors->kept[at - 1];
  }
  descriptors->kept[at] = descriptor;
  return true;
}

static long make_own_copy(long number) {
  const long copy = SYSCALL(fcntl, number, F_DUPFD_CLOEXEC, kFirstOwn);
  if (has_failed(copy)) return copy;
  return keep((struct Descriptor){.number = (int)copy, .spare = -1}) ? copy : -EMFILE;
}

long adarare_open_own(const char* path, int flags) {
  const long file = SYSCALL(openat, AT_FDCWD, path, flags);
  if (has_failed(file)) return file;
  const long copy = make_own_copy(file);
  SYSCALL(close, file);
  return copy;
}

int adarare_kept_descriptor(size_t index) {
  return index < descriptors->count ? descriptors->kept[index].number : -1;
}

// Returns how many are open besides `folder`, or -1 if there are more than `room`.
static long list_open(long folder, int* numbers, long room) {
  _Alignas(struct dirent64) char entries[1024];
  long count = 0;
  for (;;) {
    const long size = SYSCALL(getdents64, folder, entries, sizeof entries);
    if (size <= 0) return size == 0 ? count : -1;
    for (long at = 0; at < size; at += ((const struct dirent64*)(entries + at))->d_reclen) {
      const char* digit = ((const struct dirent64*)(entries + at))->d_name;
      if (*digit == '.') continue;
      int number = 0;
      for (; *digit != '\0'; ++digit) number = 10 * number + (*digit - '0');
      if (number == folder) continue;
      if (count == room) return -1;
      numbers[count++] = number;
    }
  }
}

static struct Descriptor describe(int number, int spare) {
  const long offset = SYSCALL(lseek, number, 0, SEEK_CUR);
  const bool is_for_reading = (SYSCALL(fcntl, number, F_GETFL) & O_ACCMODE) == O_RDONLY;
  return (struct Descriptor){.number = number,
                             .spare = spare,
                             .closes_on_exec = SYSCALL(fcntl, number, F_GETFD) == FD_CLOEXEC,
                             .is_rewound = number > 0 && is_for_reading && offset >= 0,
                             .offset = offset};
}

enum BatchObstacle adarare_save_descriptors(void) {
  descriptors = adarare_allocate(sizeof *descriptors);
  const long folder = SYSCALL(openat, AT_FDCWD, "/proc/self/fd", O_RDONLY | O_DIRECTORY);
  if (has_failed(folder)) return kBatchLacksSystem;
  int numbers[kMostDescriptors / 2];
  const long count = list_open(folder, numbers, kMostDescriptors / 2);
  if (has_failed(SYSCALL(close_range, folder, folder)) || count < 0) return kBatchLacksSystem;
  for (long i = 0; i < count; ++i) {
    const long spare = make_own_copy(numbers[i]);
    if (has_failed(spare) || !keep(describe(numbers[i], (int)spare))) return kBatchLacksSystem;
  }
  return kBatchNoObstacle;
}

void adarare_restore_descriptors(void) {
  int next = 0;
  for (size_t i = 0; i < descriptors->count; ++i) {
    struct Descriptor* kept = &descriptors->kept[i];
    if (next < kept->number) SYSCALL(close_range, next, kept->number - 1);
    next = kept->number + 1;
    if (kept->is_disturbed) {
      SYSCALL(dup3, kept->spare, kept->number, kept->closes_on_exec ? O_CLOEXEC : 0);
      kept->is_disturbed = false;
    }
    if (kept->is_rewound) SYSCALL(lseek, kept->number, kept->offset, SEEK_SET);
  }
  SYSCALL(close_range, next, UINT32_MAX);
}

void adarare_handle_descriptor_call(struct Call* call) {
  const bool replaces = call->number != SYS_close && call->number != SYS_fcntl;
  const int target = (int)call->args[replaces ? 1 : 0];
  struct Descriptor* kept = descriptors->kept;
  while (kept->number != target) ++kept;
  if (kept->spare >= 0) {
    kept->is_disturbed = true;  // Putting it back also drops the locks that fcntl() has taken.
  } else if (replaces) {
    call->is_lasting = true;
  } else {
    call->answer = -EBADF;
    return;
  }
  adarare_perform(call);
}
