// Preloaded into a target, so that a crash by a plain signal prints its stack in the form that the
// sanitizers use. A signal that a sanitizer or the target handles is left to it.
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace {

std::array<char, PATH_MAX> program_path;
std::array<char, 1 << 17> signal_stack;
intptr_t stack_end = 0;

// The heap may be corrupt, so this goes past stdio's buffers.
template <typename... Values>
void print(const char* format, Values... values) {
  std::array<char, PATH_MAX + 100> line;
  const int length = std::snprintf(line.data(), line.size(), format, values...);
  std::ignore = write(STDERR_FILENO, line.data(), std::min<size_t>(length, line.size() - 1));
}

void print_frame(int number, char* address) {
  Dl_info symbol{};
  link_map* module = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return;
  print("    #%d %p (%s+0x%zx)\n", number, address,
        module->l_name[0] == '\0' ? program_path.data() : module->l_name,
        reinterpret_cast<size_t>(address) - module->l_addr);
}

void report_and_die(int signal, siginfo_t* info, void* /*context*/) {
  constexpr intptr_t kNearStackEnd = 1 << 20;
  const bool overflow =
      signal == SIGSEGV && stack_end != 0 &&
      std::abs(reinterpret_cast<intptr_t>(info->si_addr) - stack_end) < kNearStackEnd;
  print("\n==%d==ERROR: AdaRare: %s\n", getpid(), overflow ? "stack-overflow" : "deadly signal");

  // After this handler and the kernel's trampoline come the faulting instruction, and then return
  // addresses, each just past its call.
  constexpr int kFaulting = 2;
  std::array<void*, 256> frames;
  const int count = backtrace(frames.data(), frames.size());
  for (int i = kFaulting; i < count; ++i) {
    print_frame(i - kFaulting, static_cast<char*>(frames[i]) - (i == kFaulting ? 0 : 1));
  }
  raise(signal);
}

__attribute__((constructor)) void install_handlers() {
  std::ignore = readlink("/proc/self/exe", program_path.data(), program_path.size() - 1);
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    stack_end = reinterpret_cast<intptr_t>(&limit) - static_cast<intptr_t>(limit.rlim_cur);
  }
  // The first call loads the unwinder, which allocates.
  void* frame = nullptr;
  backtrace(&frame, 1);

  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
    sigaltstack(&stack, nullptr);
  }
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = report_and_die;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace
