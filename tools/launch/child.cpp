#include "tools/launch/child.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"

namespace adarare::launch {
namespace {

bool has_passed_on_stop = false;

// While it lives, the signals for the child wait in a queue instead of acting on us.
class HeldSignals {
 public:
  HeldSignals() : on_child_(std::signal(SIGCHLD, SIG_DFL)) {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH, SIGUSR1}) {
      struct sigaction action {};
      sigaction(signal, nullptr, &action);
      // nohup(1) works by ignoring SIGHUP.
      if (signal != SIGHUP || action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
    }
    sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { release(); }

  int next() const { return sigwaitinfo(&held_, nullptr); }

  void release() const {
    std::signal(SIGCHLD, on_child_);
    sigprocmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sighandler_t on_child_;
  sigset_t held_{};
  sigset_t before_{};
};

[[noreturn]] void be_the_child(const std::function<void()>& become, pid_t parent,
                               const HeldSignals& signals, const FileDescriptor& complaint) {
  setpgid(0, 0);
  // SIGKILL would leave afl-fuzz's shared memory behind.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);
  std::signal(SIGTTOU, SIG_IGN);  // It draws on a terminal of which it is not the foreground.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  signals.release();
  try {
    become();
  } catch (const std::exception& failure) {
    write_all(complaint, failure.what());
  }
  _exit(1);
}

// Returns the status of waitpid(2).
int relay_signals_until_exit(pid_t child, const HeldSignals& signals) {
  // `timeout` and `sudo` can deliver one request twice.
  constexpr std::chrono::seconds kSameRequest(1);
  std::optional<std::chrono::steady_clock::time_point> last_stop;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = signals.next();
    if (signal == SIGWINCH || signal == SIGUSR1) {
      kill(child, signal);
    } else if (signal == SIGTSTP) {
      kill(child, SIGSTOP);
      raise(SIGSTOP);
      kill(child, SIGCONT);
    } else if (signal > 0 && signal != SIGCHLD) {
      const auto now = std::chrono::steady_clock::now();
      if (last_stop && now - *last_stop < kSameRequest) continue;
      last_stop = now;
      has_passed_on_stop = true;
      kill(child, signal);
    }
  }
  return status;
}

}  // namespace

int run_as_child(const std::function<void()>& become) {
  const FileDescriptor complaint = memory_file("");
  const HeldSignals signals;
  const pid_t parent = getpid();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start afl-fuzz: {}", std::strerror(errno));
  if (child == 0) be_the_child(become, parent, signals, complaint);

  const int status = relay_signals_until_exit(child, signals);
  const std::string reason = read_file(path_of(complaint), SIZE_MAX);
  if (!reason.empty()) throw Error("{}", reason);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool child_was_interrupted() { return has_passed_on_stop; }

}  // namespace adarare::launch
