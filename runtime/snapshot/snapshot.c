// A seccomp filter turns exit, and each call that would leave something behind in the process, into
// SIGSYS. The handler performs the call and notes what to undo. The snapshot is itself taken in
// that handler, so returning through its signal frame again brings back the registers, the
// floating-point state and the signal mask.
#include "runtime/snapshot/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "runtime/snapshot/attributes.h"
#include "runtime/snapshot/descriptors.h"
#include "runtime/snapshot/filter.h"
#include "runtime/snapshot/layout.h"
#include "runtime/snapshot/mappings.h"
#include "runtime/snapshot/pages.h"
#include "runtime/snapshot/prologue.h"
#include "runtime/snapshot/signals.h"
#include "runtime/system.h"

#ifndef SYS_clone3
#define SYS_clone3 435
#endif

struct Snapshot {
  const struct RunHooks* hooks;
  struct RunEnd end;  // of the run under way
  void* frame;        // null until the snapshot is taken
  void* frame_copy;
  size_t frame_size;
};

static struct Snapshot* snapshot;

static enum BatchObstacle save_process(void* frame) {
  snapshot->frame = frame;
  snapshot->frame_size = adarare_signal_stack().end - (uintptr_t)frame;
  snapshot->frame_copy = adarare_allocate(snapshot->frame_size);
  adarare_copy(snapshot->frame_copy, frame, snapshot->frame_size);

  enum BatchObstacle obstacle = adarare_read_layout();
  if (obstacle == kBatchNoObstacle) obstacle = adarare_save_descriptors();
  if (obstacle != kBatchNoObstacle) return obstacle;
  if (!adarare_save_attributes()) return kBatchLacksSystem;
  adarare_save_mappings();
  obstacle = adarare_save_pages();
  if (obstacle != kBatchNoObstacle) return obstacle;
  return adarare_install_filter() ? kBatchNoObstacle : kBatchLacksSystem;
}

static _Noreturn void end_process(void) {
  for (;;) SYSCALL(exit_group, 0);
}

static _Noreturn void refuse(const struct RunHooks* hooks, enum BatchObstacle obstacle) {
  hooks->on_refusal(obstacle);
  end_process();
}

static _Noreturn void end_run(const ucontext_t* context) {
  struct RunEnd* end = &snapshot->end;
  if (end->obstacle == kBatchNoObstacle && adarare_has_stale_pages()) {
    end->obstacle = kBatchLastingCall;
  }
  snapshot->hooks->on_end(end);
  if (end->obstacle != kBatchNoObstacle) end_process();

  adarare_restore_attributes();
  adarare_restore_descriptors();
  adarare_restore_signals(context);
  adarare_restore_mappings();
  if (!adarare_restore_pages()) end_process();
  snapshot->hooks->on_start();
  // The frame's place is at the top of the stack that this runs on, above all that is still needed.
  adarare_copy(snapshot->frame, snapshot->frame_copy, snapshot->frame_size);
  adarare_return_through(snapshot->frame);
}

static void note_lasting_call(long number) {
  if (snapshot->end.obstacle != kBatchNoObstacle) return;
  snapshot->end.obstacle = kBatchLastingCall;
  snapshot->end.call = number;
}

static void handle_call(struct Call* call, ucontext_t* context) {
  switch (call->number) {
    case SYS_exit:
    case SYS_exit_group:
      snapshot->end.exit_status = (uint8_t)call->args[0];
      end_run(context);
#ifdef __x86_64__
    case SYS_fork:
    case SYS_vfork:
#endif
    case SYS_clone:
    case SYS_clone3:
    case SYS_execve:
    case SYS_execveat:
      snapshot->end = (struct RunEnd){.obstacle = kBatchMakesTasks, .call = call->number};
      end_run(context);
    case SYS_brk:
      adarare_handle_brk(call);
      break;
    case SYS_mmap:
    case SYS_mremap:
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise:
      adarare_handle_mapping_call(call);
      break;
#ifdef __x86_64__
    case SYS_dup2:
#endif
    case SYS_dup3:
    case SYS_close:
    case SYS_fcntl:
      adarare_handle_descriptor_call(call);
      break;
    case SYS_rt_sigaction:
    case SYS_rt_sigprocmask:
    case SYS_sigaltstack:
      adarare_handle_signal_call(call, context);
      break;
#ifdef __x86_64__
    case SYS_alarm:
#endif
    case SYS_setitimer:
    case SYS_chdir:
    case SYS_fchdir:
    case SYS_umask:
      adarare_handle_attribute_call(call);
      break;
    case SYS_prlimit64:
      call->is_lasting = adarare_perform(call) && call->args[2] != 0;
      break;
    case SYS_rt_sigsuspend:
    case SYS_ppoll:
    case SYS_pselect6:
    case SYS_epoll_pwait:
      adarare_perform_interruptibly(call, context);
      break;
    default:  // It is noted first, because a handler of the program's may never return.
      note_lasting_call(call->number);
      adarare_perform_interruptibly(call, context);
  }
}

static void on_sigsys(int signal, siginfo_t* info, void* context) {
  (void)signal;
  if (snapshot->frame == NULL) {
    if (adarare_is_from_prologue(info) && adarare_continue_prologue(info, context)) return;
    const enum BatchObstacle obstacle = save_process(adarare_signal_frame(info, context));
    if (obstacle != kBatchNoObstacle) refuse(snapshot->hooks, obstacle);
    snapshot->hooks->on_start();
  } else if (adarare_is_from_filter(info)) {
    struct Call call = adarare_read_call(info, context);
    handle_call(&call, context);
    if (call.is_lasting) note_lasting_call(call.number);
    adarare_answer_call(&call, context);
  } else {
    adarare_forward_sigsys(info, context);
  }
}

// The folder has a link for each thread, besides the usual two.
static enum BatchObstacle check_threads(void) {
  struct stat tasks;
  if (SYSCALL(newfstatat, AT_FDCWD, "/proc/self/task", &tasks, 0) != 0) return kBatchLacksSystem;
  return tasks.st_nlink > 3 ? kBatchMakesTasks : kBatchNoObstacle;
}

void adarare_take_snapshot(const struct RunHooks* hooks, const struct stat* input) {
  const enum BatchObstacle obstacle = check_threads();
  if (obstacle != kBatchNoObstacle) refuse(hooks, obstacle);
  if (!adarare_open_arena()) refuse(hooks, kBatchTooMuchMemory);
  snapshot = adarare_allocate(sizeof *snapshot);
  snapshot->hooks = hooks;
  if (!adarare_take_over_signals(on_sigsys)) refuse(hooks, kBatchLacksSystem);
  if (input == NULL || !adarare_start_prologue(input)) SYSCALL(kill, SYSCALL(getpid), SIGSYS);
}
