#include "libadarare/support/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/inherited_file.h"

namespace adarare {
namespace {

constexpr size_t kLargestOutput = size_t{1} << 26;

[[noreturn]] void fail_to_run(const Command& command, int reason) {
  throw Error("cannot run {}: {}", command.front(), std::strerror(reason));
}

// Returns the status of waitpid(2). With `output`, both of the program's streams go there.
int spawn_and_wait(const Command& command, char* const* environment, const FileDescriptor* output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != nullptr) {
    posix_spawn_file_actions_adddup2(&actions, output->get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output->get(), STDERR_FILENO);
  }
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                   as_argv(command).data(), environment);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) fail_to_run(command, failure);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_to_run(command, errno);
  }
  return status;
}

}  // namespace

std::vector<char*> as_argv(const Command& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

void replace_process(const Command& command) {
  execvp(command.front().c_str(), as_argv(command).data());
  fail_to_run(command, errno);
}

int run_and_wait(const Command& command) {
  const int status = spawn_and_wait(command, environ, nullptr);
  if (WIFSIGNALED(status)) {
    throw Error("{} was ended by signal {} ({})", command.front(), WTERMSIG(status),
                strsignal(WTERMSIG(status)));
  }
  return WEXITSTATUS(status);
}

Captured run_and_capture(const Command& command, const std::vector<std::string>& environment) {
  const FileDescriptor output = memory_file("");
  const int status = spawn_and_wait(command, as_argv(environment).data(), &output);
  return {read_file(path_of(output), kLargestOutput), status == 0};
}

std::string capture_output(const Command& command, const std::vector<std::string>& environment) {
  return run_and_capture(command, environment).output;
}

std::vector<std::string> own_environment() {
  std::vector<std::string> pairs;
  for (char** entry = environ; *entry != nullptr; ++entry) pairs.emplace_back(*entry);
  return pairs;
}

std::string get_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

void set_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace adarare
