// `adarare fuzz`. It checks the settings and the dictionaries, puts our library at the head of
// mutator_list.h, follows the target's conventions.h, and sets what machine.h says afl-fuzz needs
// here. The ensemble starts its own afl-fuzz with those three.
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
