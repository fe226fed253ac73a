#include "runtime/snapshot/prologue.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "runtime/batch_format.h"
#include "runtime/system.h"

// From <linux/prctl.h> and <asm/siginfo.h> of Linux 5.11.
enum { kSetDispatch = 59, kDispatchOff = 0, kDispatchOn = 1, kFromDispatch = 2 };

static dev_t input_device;
static ino_t input_inode;

bool adarare_start_prologue(const struct stat* input) {
  input_device = input->st_dev;
  input_inode = input->st_ino;
  // One range of code is exempt. It must hold our own calls, and the return from our handler.
  enum { kLongestReturn = 16 };
  const uintptr_t call = (uintptr_t)adarare_syscall_site;
  const uintptr_t back = (uintptr_t)adarare_return_from_signal;
  const uintptr_t first = call < back ? call : back;
  const uintptr_t last = (call < back ? back : call) + kLongestReturn;
  return SYSCALL(prctl, kSetDispatch, kDispatchOn, first, last - first, 0) == 0;
}

bool adarare_is_from_prologue(const siginfo_t* info) { return info->si_code == kFromDispatch; }

// Whether the program would get the same from it in every run. A file is known by its inode, since
// it has many names. Nothing is lost when what is named does not exist.
static bool is_constant(long folder, long path, int flags) {
  struct stat file;
  if (SYSCALL(newfstatat, folder, path, &file, flags) != 0) return true;
  return (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)) &&
         (file.st_dev != input_device || file.st_ino != input_inode);
}

static bool is_constant_file(long descriptor) {
  return is_constant(descriptor, (long)"", AT_EMPTY_PATH);
}

static bool only_reads(long flags) { return (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY; }

static bool belongs_to_prologue(const struct Call* call) {
  const long* args = call->args;
  switch (call->number) {
#ifdef __x86_64__
    case SYS_open:
      return only_reads(args[1]) && is_constant(AT_FDCWD, args[0], 0);
    case SYS_stat:
    case SYS_lstat:
    case SYS_access:
    case SYS_readlink:
      return is_constant(AT_FDCWD, args[0], 0);
#endif
    case SYS_openat:
      return only_reads(args[2]) && is_constant(args[0], args[1], 0);
    case SYS_newfstatat:
    case SYS_statx:
    case SYS_faccessat:
    case SYS_readlinkat:
      return args[1] != 0 && is_constant(args[0], args[1], AT_EMPTY_PATH);
    case SYS_read:
    case SYS_pread64:
    case SYS_lseek:
    case SYS_fstat:
      return is_constant_file(args[0]);
    case SYS_close:
      return args[0] < kBatchInputDescriptor && is_constant_file(args[0]);
    case SYS_mmap:
      if ((args[3] & MAP_SHARED) != 0 && (args[2] & PROT_WRITE) != 0) return false;
      return (args[3] & MAP_ANONYMOUS) != 0 || is_constant_file(args[4]);
    case SYS_futex:
      return (args[1] & FUTEX_CMD_MASK) == FUTEX_WAKE;
    case SYS_prlimit64:
      return args[2] == 0;
    case SYS_ioctl:
      return args[1] == TCGETS || args[1] == TIOCGWINSZ;
    case SYS_brk:
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_getrandom:
    case SYS_getcwd:
    case SYS_getpid:
    case SYS_getuid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getegid:
    case SYS_uname:
    case SYS_sysinfo:
    case SYS_sched_getaffinity:
      return true;
    default:
      return false;
  }
}

bool adarare_continue_prologue(const siginfo_t* info, ucontext_t* context) {
  struct Call call = adarare_read_call(info, context);
  if (!belongs_to_prologue(&call)) {
    SYSCALL(prctl, kSetDispatch, kDispatchOff);
    adarare_repeat_call(context);
    return false;
  }
  adarare_perform(&call);
  adarare_answer_call(&call, context);
  return true;
}
