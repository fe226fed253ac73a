#include "runtime/snapshot/filter.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include "runtime/snapshot/arena.h"
#include "runtime/snapshot/descriptors.h"
#include "runtime/system.h"

#ifdef __x86_64__
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#else
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#define SYS_dup2 SYS_dup3
#endif

enum {
  kCallLimit = 512,  // above the numbers of all harmless calls
  kFromSeccomp = 1,  // an si_code
  kMark = 0xada,     // arrives as si_errno, and tells our traps from those of other filters
  kTrap = SECCOMP_RET_TRAP | kMark,
  kAllow = SECCOMP_RET_ALLOW,
};

// These leave nothing behind but new descriptors, and what a forked child would leave as well.
// clang-format off
static const uint16_t kHarmlessCalls[] = {
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_ioctl, SYS_openat, SYS_dup, SYS_pipe2, SYS_sendfile,
    SYS_splice, SYS_copy_file_range, SYS_getdents64, SYS_flock, SYS_fsync, SYS_fdatasync,
    SYS_fadvise64, SYS_readahead, SYS_memfd_create, SYS_eventfd2, SYS_signalfd4, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Sockets.
    SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen, SYS_accept, SYS_accept4,
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
    // Files.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_readlinkat,
    SYS_getcwd, SYS_truncate, SYS_ftruncate, SYS_fallocate, SYS_mkdirat, SYS_mknodat, SYS_unlinkat,
    SYS_renameat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_fchmod, SYS_fchmodat, SYS_fchown,
    SYS_fchownat, SYS_utimensat, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr,
    SYS_llistxattr, SYS_flistxattr, SYS_msync, SYS_mincore,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getpriority,
    SYS_getrlimit, SYS_getrusage, SYS_getitimer, SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_sched_getaffinity, SYS_times, SYS_gettimeofday, SYS_clock_gettime, SYS_clock_getres,
    // Waiting and signals.
    SYS_futex, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_wait4, SYS_waitid,
    SYS_restart_syscall, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_rt_sigreturn,
#ifdef SYS_faccessat2
    SYS_faccessat2, SYS_openat2,
#endif
#ifdef __x86_64__
    // Older forms.
    SYS_open, SYS_creat, SYS_pipe, SYS_getdents, SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
    SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_chmod, SYS_chown,
    SYS_lchown, SYS_utime, SYS_utimes, SYS_getpgrp, SYS_time, SYS_poll, SYS_select, SYS_pause,
    SYS_epoll_create, SYS_epoll_wait,
#endif
};
// clang-format on

struct Filter {
  uint16_t length;
  struct sock_filter code[BPF_MAXINSNS];
};

static void emit(struct Filter* filter, uint16_t operation, uint32_t operand) {
  filter->code[filter->length++] = (struct sock_filter)BPF_STMT(operation, operand);
}

static void load(struct Filter* filter, size_t offset) {
  emit(filter, BPF_LD | BPF_W | BPF_ABS, offset);
}

static void decide(struct Filter* filter, uint32_t verdict) { emit(filter, BPF_RET, verdict); }

// Skips as many instructions as the outcome calls for.
static void branch(struct Filter* filter, uint16_t test, uint32_t operand, uint8_t if_true,
                   uint8_t if_false) {
  filter->code[filter->length++] =
      (struct sock_filter)BPF_JUMP(BPF_JMP | test, operand, if_true, if_false);
}

static void decide_range(struct Filter* filter, uint32_t first, uint32_t last, uint32_t verdict) {
  branch(filter, BPF_JGT, last, 2, 0);
  branch(filter, BPF_JGE, first, 0, 1);
  decide(filter, verdict);
}

// A binary search among bounds[low] to bounds[high - 1], with one instruction for each. A number
// that has reached an odd count of bounds goes to `allow`, and any other to the instruction after.
static void search(struct Filter* filter, const uint16_t* bounds, int low, int high, int allow) {
  if (low == high) return;
  const int middle = (low + high) / 2;
  const int to_allow = allow - filter->length - 1;
  const int if_reached = middle + 1 < high ? middle - low : to_allow + (high % 2 == 0);
  const int if_below = low < middle ? 0 : to_allow + (low % 2 == 0);
  branch(filter, BPF_JGE, bounds[middle], if_reached, if_below);
  search(filter, bounds, low, middle, allow);
  search(filter, bounds, middle + 1, high, allow);
}

// The kernel tries the filter on every number as it installs it, which a search makes quick. It
// then does not run it for the calls that were allowed by their number alone.
static void allow_harmless_calls(struct Filter* filter) {
  bool* is_harmless = adarare_allocate(kCallLimit);
  for (size_t i = 0; i < sizeof kHarmlessCalls / sizeof *kHarmlessCalls; ++i) {
    is_harmless[kHarmlessCalls[i]] = true;
  }
  uint16_t bounds[UINT8_MAX];  // where ranges of harmless calls start and end; a branch spans them
  int count = 0;
  for (int call = 0; call < kCallLimit; ++call) {
    if (is_harmless[call] != count % 2) bounds[count++] = call;
  }
  load(filter, offsetof(struct seccomp_data, nr));
  search(filter, bounds, 0, count, filter->length + count);
  decide(filter, kAllow);
}

static void allow_own_calls(struct Filter* filter) {
  const uintptr_t site = (uintptr_t)adarare_syscall_site;
  load(filter, offsetof(struct seccomp_data, instruction_pointer));
  branch(filter, BPF_JEQ, (uint32_t)site, 0, 3);
  load(filter, offsetof(struct seccomp_data, instruction_pointer) + sizeof(uint32_t));
  branch(filter, BPF_JEQ, site >> 32, 0, 1);
  decide(filter, kAllow);
}

// Allows close, fcntl, dup2 and dup3 unless their target is kept, and traps all else.
static void decide_other_calls(struct Filter* filter) {
  load(filter, offsetof(struct seccomp_data, nr));
  branch(filter, BPF_JEQ, SYS_close, 4, 0);
  branch(filter, BPF_JEQ, SYS_fcntl, 3, 0);
  branch(filter, BPF_JEQ, SYS_dup2, 4, 0);
  branch(filter, BPF_JEQ, SYS_dup3, 3, 0);
  decide(filter, kTrap);
  load(filter, offsetof(struct seccomp_data, args[0]));
  emit(filter, BPF_JMP | BPF_JA, 1);
  load(filter, offsetof(struct seccomp_data, args[1]));
  for (size_t i = 0; adarare_kept_descriptor(i) >= 0; ++i) {
    const int first = adarare_kept_descriptor(i);
    while (adarare_kept_descriptor(i + 1) == adarare_kept_descriptor(i) + 1) ++i;
    decide_range(filter, first, adarare_kept_descriptor(i), kTrap);
  }
  decide(filter, kAllow);
}

bool adarare_install_filter(void) {
  struct Filter* filter = adarare_allocate(sizeof *filter);
  // Calls of another ABI have other numbers, and are not followed.
  load(filter, offsetof(struct seccomp_data, arch));
  branch(filter, BPF_JEQ, NATIVE_ARCH, 1, 0);
  decide(filter, kAllow);
  allow_harmless_calls(filter);
  allow_own_calls(filter);
  decide_other_calls(filter);
  // Without the flag, some kernels would turn off speculative store bypass for the process.
  const struct sock_fprog program = {filter->length, filter->code};
  return SYSCALL(prctl, PR_SET_NO_NEW_PRIVS, 1) == 0 &&
         SYSCALL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
}

bool adarare_is_from_filter(const siginfo_t* info) {
  return info->si_code == kFromSeccomp && info->si_errno == kMark;
}
