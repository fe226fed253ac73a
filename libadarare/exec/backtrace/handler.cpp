#include "libadarare/exec/backtrace/handler.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

namespace adarare::backtrace {
namespace {

// The target's own handlers run on it too.
constexpr size_t kSignalStackSize = 1 << 20;

std::array<char, PATH_MAX> program_path;
struct sigaction earlier_segv_action;  // A sanitizer's, or the default.
pthread_key_t signal_stack_key;
__attribute__((tls_model("initial-exec"))) thread_local intptr_t stack_end = 0;

// The heap may be corrupt, so this goes past stdio's buffers.
template <typename... Values>
void print(const char* format, Values... values) {
  std::array<char, PATH_MAX + 100> line;
  const int length = std::snprintf(line.data(), line.size(), format, values...);
  std::ignore = write(STDERR_FILENO, line.data(), std::min<size_t>(length, line.size() - 1));
}

// Null for an address in no module.
const link_map* module_at(const void* address) {
  Dl_info symbol{};
  link_map* module = nullptr;
  dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return module;
}

struct Walk {
  bool has_started = false;
  int frames = 0;
};

// A frame that a signal interrupted is at its instruction, and any other is just past its call.
_Unwind_Reason_Code print_frame(_Unwind_Context* context, void* state) {
  constexpr int kMostFrames = 256;
  Walk& walk = *static_cast<Walk*>(state);
  int was_interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted) - 1 + was_interrupted;
  walk.has_started = walk.has_started || was_interrupted != 0;
  if (!walk.has_started) return _URC_NO_REASON;
  if (const link_map* module = module_at(reinterpret_cast<const void*>(address))) {
    print("    #%d 0x%zx (%s+0x%zx)\n", walk.frames, address,
          module->l_name[0] == '\0' ? program_path.data() : module->l_name,
          address - module->l_addr);
  }
  return ++walk.frames < kMostFrames ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

// In a signal's handler, it starts at the frame that was interrupted.
void print_stack(bool is_in_handler = true) {
  Walk walk = {.has_started = !is_in_handler};
  _Unwind_Backtrace(print_frame, &walk);
  print("%s", "\n");
}

// What the registers tell of a fault.
struct Fault {
  const char* access = nullptr;  // READ, WRITE or CALL.
  intptr_t stack_pointer = 0;
  int ubsan_check = -1;  // The number that UBSan puts in its trap.
};

#if defined(__x86_64__)
// A call through a bad pointer faults where there is no code to unwind from. So this also moves
// the context back to the call, whose return address is on top of the stack.
Fault examine(int signal, const siginfo_t& info, ucontext_t& context) {
  constexpr greg_t kPageFault = 14;
  constexpr greg_t kWriteBit = 2;
  greg_t* registers = context.uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  Fault fault = {.stack_pointer = registers[REG_RSP]};
  if (info.si_code <= 0) return fault;  // It was sent, not caused.
  if (signal == SIGILL && std::memcmp(code, "\x67\x0f\xb9", 3) == 0) {
    fault.ubsan_check = code[3] == 0 ? 0 : code[4];
  }
  if (signal != SIGSEGV || registers[REG_TRAPNO] != kPageFault) return fault;
  fault.access = (registers[REG_ERR] & kWriteBit) != 0 ? "WRITE" : "READ";
  if (info.si_addr != code) return fault;
  fault.access = "CALL";
  const greg_t caller = *reinterpret_cast<const greg_t*>(registers[REG_RSP]);
  if (module_at(reinterpret_cast<const void*>(caller)) != nullptr) {
    registers[REG_RIP] = caller - 1;
    registers[REG_RSP] += sizeof caller;
  }
  return fault;
}
#else
Fault examine(int /*signal*/, const siginfo_t& info, ucontext_t& /*context*/) {
  return {.stack_pointer = reinterpret_cast<intptr_t>(info.si_addr)};
}
#endif

bool has_sanitizer() { return earlier_segv_action.sa_handler != SIG_DFL; }

bool is_near_stack_end(intptr_t address) {
  constexpr intptr_t kNear = 1 << 20;
  return stack_end != 0 && std::abs(address - stack_end) < kNear;
}

// The first signal is the caller's. The timer's go to whichever thread is using the processor.
void print_sample(int /*signal*/) {
  constexpr int kSamples = 24;
  constexpr timeval kInterval = {0, 1000};
  static std::atomic<int> samples = 0;
  static std::atomic_flag is_printing;
  if (is_printing.test_and_set()) return;
  const int saved_errno = errno;
  print("\n==%d==AdaRare: sample\n", getpid());
  print_stack();
  if (++samples == kSamples) _exit(EXIT_FAILURE);
  const itimerval timer = {.it_interval = {}, .it_value = kInterval};
  is_printing.clear();
  setitimer(ITIMER_PROF, &timer, nullptr);
  errno = saved_errno;
}

void report_exit(int status, void* crash_status) {
  if (static_cast<uint8_t>(status ^ reinterpret_cast<intptr_t>(crash_status)) != 0) return;
  print("\n==%d==ERROR: AdaRare: exit\n", getpid());
  print_stack(false);
}

// A handler cannot run on a stack that has overflowed.
void* add_signal_stack() {
  void* memory = mmap(nullptr, kSignalStackSize, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  const stack_t stack = {.ss_sp = memory, .ss_flags = 0, .ss_size = kSignalStackSize};
  sigaltstack(&stack, nullptr);
  return memory;
}

void remove_signal_stack(void* memory) {
  const stack_t none = {.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
  munmap(memory, kSignalStackSize);
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* start_thread(void* allocated) {
  const ThreadStart start = *static_cast<ThreadStart*>(allocated);
  std::free(allocated);
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* lowest = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    stack_end = reinterpret_cast<intptr_t>(lowest);
  }
  pthread_setspecific(signal_stack_key, add_signal_stack());
  return start.function(start.argument);
}

__attribute__((constructor)) void install_handlers() {
  std::ignore = readlink("/proc/self/exe", program_path.data(), program_path.size() - 1);
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    stack_end = reinterpret_cast<intptr_t>(&limit) - static_cast<intptr_t>(limit.rlim_cur);
  }
  add_signal_stack();
  sigaction(SIGSEGV, nullptr, &earlier_segv_action);
  for (const int signal : kFaults) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // Only a sanitizer starts before us.
    const bool can_pass_on =
        signal == SIGSEGV && dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path");
    if (action.sa_handler != SIG_DFL && !can_pass_on) continue;
    action.sa_sigaction = report_and_die;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
  struct sigaction sampling {};
  if (sigaction(SIGPROF, nullptr, &sampling) == 0 && sampling.sa_handler == SIG_DFL) {
    sampling.sa_handler = print_sample;
    sampling.sa_flags = SA_RESTART | SA_ONSTACK;
    sigaction(SIGPROF, &sampling, nullptr);
  }
  if (const char* status = std::getenv("AFL_CRASH_EXITCODE")) {
    on_exit(report_exit, reinterpret_cast<void*>(std::strtol(status, nullptr, 10)));
  }
  is_watching = pthread_key_create(&signal_stack_key, remove_signal_stack) == 0;
}

}  // namespace

bool is_stack_overflow(int signal, const siginfo_t& info, ucontext_t context) {
  if (signal != SIGSEGV) return false;
  const auto address = reinterpret_cast<intptr_t>(info.si_addr);
  const intptr_t stack_pointer = examine(signal, info, context).stack_pointer;
  if (stack_end == 0 && has_sanitizer()) {
    // It starts the threads, so we do not know where their stacks end. But the memory this near a
    // stack pointer is seldom missing for any other reason.
    constexpr intptr_t kLargeFrame = 1 << 16;
    return std::abs(address - stack_pointer) < kLargeFrame;
  }
  return is_near_stack_end(address) && is_near_stack_end(stack_pointer);
}

void report_and_die(int signal, siginfo_t* info, void* context) {
  leave_targets_handler();
  is_watching = false;
  const struct sigaction default_action {};
  next_sigaction(signal, &default_action, nullptr);
  const bool is_overflow = is_stack_overflow(signal, *info, *static_cast<ucontext_t*>(context));
  const Fault fault = examine(signal, *info, *static_cast<ucontext_t*>(context));
  const bool is_call = fault.access != nullptr && std::strcmp(fault.access, "CALL") == 0;
  if (signal == SIGSEGV && !is_call && (earlier_segv_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_segv_action.sa_sigaction(signal, info, context);
  }
  print("\n==%d==ERROR: AdaRare: %s", getpid(), is_overflow ? "stack-overflow" : "deadly signal");
  if (fault.access != nullptr) {
    print(" on unknown address 0x%zx\nThe signal is caused by a %s memory access.",
          reinterpret_cast<size_t>(info->si_addr), fault.access);
  }
  if (fault.ubsan_check >= 0) print("\nUBSan trap %d", fault.ubsan_check);
  print("%s", "\n");
  print_stack();
  raise(signal);
}

// Gives each thread a signal stack, unless a sanitizer does.
ADARARE_INTERPOSED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                      void* (*function)(void*), void* argument) {
  const auto create = next_definition<decltype(pthread_create)>(__func__);
  if (!is_watching || has_sanitizer()) return create(thread, attributes, function, argument);
  auto* start = static_cast<ThreadStart*>(std::malloc(sizeof(ThreadStart)));
  if (start == nullptr) return EAGAIN;
  *start = {function, argument};
  const int failure = create(thread, attributes, start_thread, start);
  if (failure != 0) std::free(start);
  return failure;
}

}  // namespace adarare::backtrace
