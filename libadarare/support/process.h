// Running other programs. Each function throws Error if the program cannot be started.
#pragma once

#include <string>
#include <vector>

namespace adarare {

// A program, found as a shell would find it, and its arguments.
using Command = std::vector<std::string>;

// For exec(): pointers into `command`, and then a null one.
std::vector<char*> as_argv(const Command& command);

[[noreturn]] void replace_process(const Command& command);

// Returns the exit status. Throws Error if a signal ended the program.
int run_and_wait(const Command& command);

struct Captured {
  std::string output;  // of both streams
  bool succeeded = false;
};

// `environment` is all of the program's NAME=value pairs.
Captured run_and_capture(const Command& command, const std::vector<std::string>& environment);

// The same, for a caller to whom the exit status does not matter.
std::string capture_output(const Command& command, const std::vector<std::string>& environment);

// All of this process's NAME=value pairs.
std::vector<std::string> own_environment();

// Empty if the variable is not set.
std::string get_variable(const std::string& name);
void set_variable(const std::string& name, const std::string& value);

}  // namespace adarare
