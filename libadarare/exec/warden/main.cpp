// warden OWNER CORE LIMIT_MB LIMIT_PROGRAM_TOO PROGRAM [ARGUMENT...]
//
// Runs the program until it ends, the owner (its parent) ends, or SIGTERM comes. Then it clears up,
// and ends as the program did. ProcessTree starts it, with every signal blocked.
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <set>

#include "libadarare/exec/warden/memory_watch.h"
#include "libadarare/exec/warden/shared_memory.h"
#include "libadarare/support/process_table.h"
#include "libadarare/support/text.h"

namespace adarare::exec {
namespace {

constexpr int kCannotRun = 127;

void unblock_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Returns the signal, or -1 if none came in time.
int await_signal(std::chrono::nanoseconds time, std::initializer_list<int> signals) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : signals) sigaddset(&awaited, signal);
  const timespec limit = {time.count() / std::nano::den, time.count() % std::nano::den};
  return sigtimedwait(&awaited, nullptr, &limit);
}

pid_t start_program(char** command) {
  const pid_t program = fork();
  if (program > 0) return program;
  if (program == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    unblock_signals();
    execv(command[0], command);
  }
  fmt::print(stderr, "adarare: cannot run {}: {}\n", command[0], std::strerror(errno));
  _exit(kCannotRun);
}

class Warden {
 public:
  explicit Warden(char** command) : program_(start_program(command)) {
    // The owner must see the end of a pipe as soon as the program closes it.
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
  }

  void watch(pid_t owner, uint64_t limit_mb, bool limit_program_too) {
    MemoryWatch memory(limit_mb, limit_program_too ? 0 : program_);
    while (!status_ && getppid() == owner) {
      if (await_signal(memory.check(), {SIGCHLD, SIGHUP, SIGTERM}) == SIGTERM) return;
      reap();
    }
  }

  // Returns the program's wait status.
  int clear_up() {
    // A process that forks as it is killed leaves an orphan, which the next round finds.
    while (reap()) {
      for (const pid_t process : descendants_of(getpid())) {
        kill(process, SIGKILL);
        ended_.insert(process);
      }
      await_signal(std::chrono::milliseconds(20), {SIGCHLD});
    }
    remove_shared_memory(ended_, start_);
    return status_.value_or(0);
  }

 private:
  // Returns whether any child is left.
  bool reap() {
    int status = 0;
    pid_t child = 0;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
      if (child == program_) status_ = status;
    }
    return child == 0;
  }

  std::time_t start_ = std::time(nullptr);
  pid_t program_;
  std::optional<int> status_;
  std::set<pid_t> ended_ = {program_};
};

[[noreturn]] void end_like(int status) {
  if (WIFSIGNALED(status)) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

[[noreturn]] void run_warden(char** arguments) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  if (const auto core = parse_number<uint16_t>(arguments[1])) pin_process(getpid(), *core);

  Warden warden(arguments + 4);
  try {
    warden.watch(parse_number<pid_t>(arguments[0]).value_or(0),
                 parse_number<uint64_t>(arguments[2]).value_or(0), *arguments[3] == '1');
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "adarare: %s\n", problem.what());
  }
  end_like(warden.clear_up());
}

}  // namespace
}  // namespace adarare::exec

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): only when out of memory
  if (count >= 6) adarare::exec::run_warden(words + 1);
  std::fputs("This program is a part of `adarare ensemble`, which runs it.\n", stderr);
  return 2;
}
