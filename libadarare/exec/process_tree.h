// A program and all that it starts, none of which can outlive this process.
//
// The program runs under a small warden process, which adopts every orphan below it. When the
// program ends, or this process lets go or is killed, the warden kills whatever remains, stopped or
// in another session, and removes the shared memory that those processes made.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::exec {

struct Launch {
  std::vector<std::string> command;  // The program is found as a shell would find it.
  // Laid over this process's environment. An empty value unsets the variable.
  std::map<std::string, std::string> environment;
  std::filesystem::path folder;               // Where it runs; empty for our working folder.
  std::filesystem::path input = "/dev/null";  // Standard input, unless `files` has a 0.
  std::filesystem::path log = "/dev/null";    // Both output streams are appended to it.
  // The program's descriptor number, and ours that it is a copy of. It inherits no others.
  std::map<int, int> files;
  std::optional<int> core;
  // A descendant of the program whose resident memory passes this is killed with SIGKILL; 0 for no
  // limit. Address space is not limited, because sanitizers reserve terabytes of it.
  uint64_t memory_limit_mb = 0;
  bool limit_program_too = false;

  // Unsets this process's variables that start so, but for those that `environment` has.
  void withhold_variables(std::string_view prefix);
};

class ProcessTree {
 public:
  // Throws Error if the program is not found. The terminal's signals do not reach the tree.
  explicit ProcessTree(const Launch& launch);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  // Kills the tree, and waits the few milliseconds until it is gone.
  ~ProcessTree();

  // The program's wait status, once the whole tree is gone. Does not wait.
  std::optional<int> status();

  // Starts to kill the tree. Does not wait.
  void kill();

  // The living processes, parents first, starting with the program.
  std::vector<pid_t> processes() const;

  // Moves every thread of the tree. Later children inherit the core.
  void pin(int core) const;

 private:
  pid_t warden_ = 0;
  std::optional<int> status_;
};

// Such as "exited with status 1" or "was killed by signal 9 (Killed)".
std::string describe_status(int status);

// ", saying: " and the last line of a program's output, made printable. Empty if it said nothing.
std::string last_words(std::string_view output);

}  // namespace adarare::exec
