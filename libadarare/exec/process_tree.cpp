#include "libadarare/exec/process_tree.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "libadarare/support/process_table.h"
#include "libadarare/support/text.h"

namespace adarare::exec {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries = own_environment();
  std::erase_if(entries, [&](const std::string& entry) {
    return changes.contains(entry.substr(0, entry.find('=')));
  });
  for (const auto& [name, value] : changes) {
    if (!value.empty()) entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

// See warden/main.cpp.
std::vector<std::string> warden_command(const Launch& launch) {
  const auto program = find_program(launch.command.at(0));
  if (!program) throw Error("cannot run {}: there is no such program.", launch.command[0]);
  std::vector<std::string> words = {own_library("warden"),
                                    std::to_string(getpid()),
                                    std::to_string(launch.core.value_or(-1)),
                                    std::to_string(launch.memory_limit_mb),
                                    launch.limit_program_too ? "1" : "0",
                                    *program};
  words.insert(words.end(), launch.command.begin() + 1, launch.command.end());
  return words;
}

// Gives a child exactly these descriptors, and its working folder.
class ChildFiles {
 public:
  ChildFiles(const std::map<int, int>& files, const std::filesystem::path& folder) {
    posix_spawn_file_actions_init(&actions_);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str());
    const int end = files.rbegin()->first + 1;
    for (int number = 0; number < end; ++number) {
      const auto ours = files.find(number);
      if (ours == files.end()) {
        posix_spawn_file_actions_addclose(&actions_, number);
        continue;
      }
      // Copied out of the way, so that no step overwrites the source of a later one.
      copies_.emplace_back(fcntl(ours->second, F_DUPFD_CLOEXEC, end));
      posix_spawn_file_actions_adddup2(&actions_, copies_.back().get(), number);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions_, end);
  }
  ChildFiles(const ChildFiles&) = delete;
  ChildFiles& operator=(const ChildFiles&) = delete;
  ~ChildFiles() { posix_spawn_file_actions_destroy(&actions_); }

  const posix_spawn_file_actions_t* actions() const { return &actions_; }

 private:
  posix_spawn_file_actions_t actions_{};
  std::vector<FileDescriptor> copies_;
};

pid_t start_warden(const Launch& launch) {
  std::vector<std::string> command = warden_command(launch);
  std::vector<std::string> environment = environment_with(launch.environment);
  const FileDescriptor input = open_file(launch.input, O_RDONLY);
  const FileDescriptor log = open_file(launch.log, O_WRONLY | O_CREAT | O_APPEND);
  std::map<int, int> files = launch.files;
  files.insert({{0, input.get()}, {1, log.get()}, {2, log.get()}});
  const ChildFiles child_files(files, launch.folder);

  // The warden starts with every signal blocked, so that an early kill() waits until it listens.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t warden = 0;
  const int failure = posix_spawn(&warden, command[0].c_str(), child_files.actions(), &attributes,
                                  as_argv(command).data(), as_argv(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) throw Error("cannot run {}: {}", command[0], std::strerror(failure));
  return warden;
}

}  // namespace

void Launch::withhold_variables(std::string_view prefix) {
  for (const std::string& entry : own_environment()) {
    if (entry.starts_with(prefix)) environment.emplace(entry.substr(0, entry.find('=')), "");
  }
}

ProcessTree::ProcessTree(const Launch& launch) : warden_(start_warden(launch)) {}

ProcessTree::~ProcessTree() {
  if (status_) return;
  kill();
  while (waitpid(warden_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::optional<int> ProcessTree::status() {
  int status = 0;
  if (!status_ && waitpid(warden_, &status, WNOHANG) != 0) status_ = status;
  return status_;
}

void ProcessTree::kill() {
  if (status_) return;
  ::kill(warden_, SIGTERM);
  ::kill(warden_, SIGCONT);
}

std::vector<pid_t> ProcessTree::processes() const {
  return status_ ? std::vector<pid_t>() : descendants_of(warden_);
}

void ProcessTree::pin(int core) const {
  if (status_) return;
  pin_process(warden_, core);
  for (const pid_t process : processes()) pin_process(process, core);
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

std::string last_words(std::string_view output) {
  constexpr size_t kMostQuoted = 200;
  const std::vector<std::string_view> lines = split_lines(trim(output));
  return lines.empty() ? "" : ", saying: " + printable(lines.back().substr(0, kMostQuoted));
}

}  // namespace adarare::exec
