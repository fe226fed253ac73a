#pragma once

#include <optional>
#include <string>

#include "libadarare/afl/programs/command_line.h"

namespace adarare::launch {

// Turns this process into afl-fuzz with the controller loaded, so that the terminal, signals and
// the exit status are afl-fuzz's own. Throws Error, before anything is written, if it cannot work.
[[noreturn]] void become_afl_fuzz(afl::FuzzArguments arguments,
                                  const std::optional<std::string>& profile);

}  // namespace adarare::launch
