// afl-fuzz as a child process, for a command that has work to do after the fuzzing.
#pragma once

#include <functional>

namespace adarare::launch {

// Calls `become`, which replaces its process or throws, in a child. Returns the child's exit status
// as a shell would give it, or throws its Error here. Call it from the main thread, with no other.
//
// The child has a process group of its own, so a signal reaches it only through us, and only once:
// SIGINT, SIGTERM and SIGHUP, Ctrl-Z, a new window size and SIGUSR1. It is sent SIGTERM if we die.
int run_as_child(const std::function<void()>& become);

// Whether a child was passed a request to stop. afl-fuzz exits with 0 after one.
bool child_was_interrupted();

}  // namespace adarare::launch
