// What the files beside a target mean for afl-fuzz's command line and environment.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "libadarare/afl/programs/command_line.h"

namespace adarare::launch {

// A harness's variables, as an afl-fuzz that runs `program` needs them. Once any sanitizer has
// options, afl-fuzz insists on some, and no longer sets its own defaults.
std::map<std::string, std::string> variables_for_afl(std::map<std::string, std::string> variables,
                                                     const std::filesystem::path& program);

// Adds the options and sets the variables that the user has not. Seeds that afl-fuzz cannot take
// where they are go to a hidden folder in OUT. Without -o, or a target that can be found, it
// leaves afl-fuzz to say what is missing. Throws Error as harness::prepare does.
void follow_conventions(afl::FuzzArguments& arguments);

}  // namespace adarare::launch
