#include "runtime/snapshot/attributes.h"

#include <fcntl.h>
#include <sys/time.h>

#include "runtime/snapshot/arena.h"
#include "runtime/snapshot/descriptors.h"
#include "runtime/snapshot/signals.h"
#include "runtime/system.h"

struct Attributes {
  long directory;
  long umask;
  bool has_moved, has_set_umask, has_set_timer;
};

static struct Attributes* attributes;

bool adarare_save_attributes(void) {
  attributes = adarare_allocate(sizeof *attributes);
  attributes->umask = SYSCALL(umask, 0);
  SYSCALL(umask, attributes->umask);
  attributes->directory = adarare_open_own(".", O_PATH);
  return !has_failed(attributes->directory);
}

// A fresh fork has no timer running.
static void stop_timers(void) {
  static const struct itimerval kStopped;
  SYSCALL(setitimer, ITIMER_REAL, &kStopped);
  SYSCALL(setitimer, ITIMER_VIRTUAL, &kStopped);
  SYSCALL(setitimer, ITIMER_PROF, &kStopped);
  adarare_discard_signals(signal_bit(SIGALRM) | signal_bit(SIGVTALRM) | signal_bit(SIGPROF));
}

void adarare_restore_attributes(void) {
  if (attributes->has_moved) SYSCALL(fchdir, attributes->directory);
  if (attributes->has_set_umask) SYSCALL(umask, attributes->umask);
  if (attributes->has_set_timer) stop_timers();
  attributes->has_moved = attributes->has_set_umask = attributes->has_set_timer = false;
}

void adarare_handle_attribute_call(struct Call* call) {
  if (call->number == SYS_chdir || call->number == SYS_fchdir) {
    attributes->has_moved = true;
  } else if (call->number == SYS_umask) {
    attributes->has_set_umask = true;
  } else {
    attributes->has_set_timer = true;
  }
  adarare_perform(call);
}
